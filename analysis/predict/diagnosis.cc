#include "analysis/predict/diagnosis.h"

#include <algorithm>
#include <cmath>

#include "base/wording.h"

namespace pgstatsim {
namespace {

constexpr double kNegligiblePoints = 1;

constexpr std::array<std::string_view, kCauseNames.size()> kCauseWords{
    "the statements' own work",
    "computing query ids",
    "reading the clock",
    "finding and updating entries",
    "normalizing and inserting new queries",
    "writing new query texts to the file",
    "eviction passes",
    "compacting the text file",
    "cache misses on the entries",
    "waiting for the LWLock",
    "spinning on one hot lock, such as an entry's",
    "reading the view, and waiting for its readers",
    "producing the texts of plans",
    "sending and collecting counters",
    "the extra records of logical WAL",
    "your own feature"};

std::string words_for(Cause cause) {
  return std::string(kCauseWords[static_cast<std::size_t>(cause)]);
}

}  // namespace

ByCause loss_points(const Setup& setup, const Outcome& outcome, double bare_tps) {
  const Usage& usage = outcome.per_transaction;
  ByCause lost_ns = usage.cpu_ns;
  lost_ns[Cause::kOwnWork] = 0;
  const double all_lost_ns = 1e9 * setup.busy_vcpus() * ((1 / outcome.tps) - (1 / bare_tps));
  const double idle_ns = std::max(0.0, all_lost_ns - lost_ns.sum());
  // Waits for flushes and row locks are own work.
  const double asleep_ns = usage.asleep_ns.sum() - usage.asleep_ns[Cause::kOwnWork];
  for (std::size_t cause = 1; asleep_ns > 0 && cause < kCauseNames.size(); ++cause) {
    lost_ns.values[cause] += idle_ns * usage.asleep_ns.values[cause] / asleep_ns;
  }
  const double sum_ns = lost_ns.sum();
  if (sum_ns == 0) return {};
  for (double& share : lost_ns.values) share *= 100 * (1 - (outcome.tps / bare_tps)) / sum_ns;
  return lost_ns;
}

std::string describe_bottleneck(const ByCause& points) {
  if (points.sum() < kNegligiblePoints) return "None: statistics take under 1% of the throughput.";
  const auto largest =
      static_cast<Cause>(std::ranges::max_element(points.values) - points.values.begin());
  const std::string share = format_number(std::round(100 * points[largest] / points.sum()));
  if (largest == Cause::kLwLockWaits) {
    const Cause holder =
        std::max({Cause::kInsertions, Cause::kTextWrites, Cause::kEviction, Cause::kCompaction},
                 [&points](Cause first, Cause second) { return points[first] < points[second]; });
    if (points[holder] == 0) return "An LWLock: " + share + "% of the loss is waiting for it.";
    return "The LWLock: " + share +
           "% of the loss is waiting for it, behind new queries that need it "
           "exclusively. Their largest cost is " +
           words_for(holder) + ".";
  }
  if (largest == Cause::kReaders)
    return "Scrapes: " + share + "% of the loss is " + words_for(largest) + ".";
  const std::string kind = largest == Cause::kSpinning ? "A spinlock: " : "CPU time: ";
  return kind + share + "% of the loss is " + words_for(largest) + ".";
}

}  // namespace pgstatsim
