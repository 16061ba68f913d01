#include "analysis/predict/diagnosis.h"

#include <algorithm>
#include <cmath>

#include "base/wording.h"

namespace pgstatsim {
namespace {

constexpr double kNegligiblePoints = 1;

}  // namespace

Losses::Losses(const Setup& setup, const Outcome& outcome, double bare_tps) {
  // Waits for flushes and row locks are own work too.
  const Usage& usage = outcome.per_transaction;
  const double cpu_ns = usage.cpu_ns() - usage.cpu_ns(&causes::kOwnWork);
  const double asleep_ns = usage.asleep_ns() - usage.asleep_ns(&causes::kOwnWork);
  const double all_lost_ns = 1e9 * setup.busy_vcpus() * ((1 / outcome.tps) - (1 / bare_tps));
  const double idle_ns = asleep_ns > 0 ? std::max(0.0, all_lost_ns - cpu_ns) : 0;
  if (cpu_ns + idle_ns <= 0) return;

  total_points_ = 100 * (1 - (outcome.tps / bare_tps));
  for (const Usage::Line& line : usage.lines()) {
    if (line.cause == &causes::kOwnWork) continue;
    const double lost_ns = line.cpu_ns + (idle_ns > 0 ? idle_ns * line.asleep_ns / asleep_ns : 0);
    lines_.push_back({.cause = line.cause,
                      .waited_for = line.waited_for,
                      .points = total_points_ * lost_ns / (cpu_ns + idle_ns)});
  }
}

double Losses::points(const Cause& cause) const {
  double sum = 0;
  for (const Line& line : lines_) sum += line.cause == &cause ? line.points : 0;
  return sum;
}

double Losses::points(const Cause& cause, const Resource& waited_for) const {
  const auto found = std::ranges::find_if(lines_, [&](const Line& line) {
    return line.cause == &cause && line.waited_for == &waited_for;
  });
  return found == lines_.end() ? 0 : found->points;
}

std::string Losses::share_pct(double part_points) const {
  return format_number(std::round(100 * part_points / total_points_));
}

std::string Losses::bottleneck() const {
  if (total_points_ < kNegligiblePoints) return "None: statistics take under 1% of the throughput.";
  const Line worst = std::ranges::max(
      lines_, {}, [this](const Line& line) { return std::pair{points(*line.cause), line.points}; });
  const Cause& cause = *worst.cause;
  const std::string lead = std::string(cause.lead) + ": ";
  const Resource* lock = worst.waited_for;
  if (lock == nullptr || (&cause != &causes::kLwLockWaits && &cause != &causes::kSpinning)) {
    return lead + share_pct(points(cause)) + "% of the loss is " + std::string(cause.words) + ".";
  }
  const std::string share = share_pct(worst.points);
  if (lock->explain != nullptr) {
    std::string why = lock->explain(share, [this](const Cause& other) { return points(other); });
    if (!why.empty()) return why;
  }
  return lead + share + "% of the loss is waiting for " + std::string(lock->words) + ".";
}

}  // namespace pgstatsim
