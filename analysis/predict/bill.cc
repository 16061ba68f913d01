#include "analysis/predict/bill.h"

#include <algorithm>
#include <functional>

namespace pgstatsim {
namespace {

class Bill {
 public:
  Bill(const Configuration& server, double work_scale, const Outcome& outcome) {
    for (const auto& feature : server.features()) {
      if (!feature->name().empty()) features_.push_back({feature.get(), line_of(*feature), {}});
    }
    for (Part& part : features_) {
      add_burden(part.feature->burden(outcome), lines_[part.line]);
      if (lines_.size() > 1) part.work = server.analytic().usage_of(*part.feature, work_scale);
    }
  }

  /// What no step causes, such as a scrape, is the first feature's, which is the module.
  void share_out(const Cause& cause, const Resource* waited_for, double amount,
                 double BillLine::* total) {
    if (&cause == &causes::kOwnWork || lines_.empty()) return;
    const Cause* use = waited_for == nullptr ? &cause : waited_for->cause;
    double all_ns = 0;
    for (const Part& part : features_) all_ns += part.work.cpu_ns(use);
    if (all_ns == 0) {
      lines_.front().*total += amount;
      return;
    }
    for (const Part& part : features_) {
      lines_[part.line].*total += amount * part.work.cpu_ns(use) / all_ns;
    }
  }

  std::vector<BillLine> take() && {
    std::ranges::stable_sort(lines_, std::greater{}, &BillLine::loss_points);
    return std::move(lines_);
  }

 private:
  struct Part {
    const Feature* feature;
    std::size_t line;
    Usage work;
  };

  std::size_t line_of(const Feature& feature) {
    const auto found = std::ranges::find(lines_, feature.name(), &BillLine::feature);
    if (found != lines_.end()) return static_cast<std::size_t>(found - lines_.begin());
    lines_.push_back({.feature = std::string(feature.name())});
    return lines_.size() - 1;
  }

  static void add_burden(const Burden& burden, BillLine& line) {
    line.written_bytes_per_day += kSecondsPerDay * burden.written_bytes_per_s;
    if (burden.pauses_per_s < kRarestPausePerS || burden.pause_ms <= line.longest_pause_ms) return;
    line.longest_pause_ms = burden.pause_ms;
    line.pauses_per_s = burden.pauses_per_s;
  }

  std::vector<Part> features_;
  std::vector<BillLine> lines_;
};

}  // namespace

std::vector<BillLine> bill_of(const Configuration& server, double work_scale,
                              const Outcome& outcome, const Losses& losses) {
  Bill bill(server, work_scale, outcome);
  for (const Losses::Line& line : losses.lines()) {
    bill.share_out(*line.cause, line.waited_for, line.points, &BillLine::loss_points);
  }
  for (const Usage::Line& line : outcome.per_transaction.lines()) {
    bill.share_out(*line.cause, line.waited_for, (line.cpu_ns + line.asleep_ns) / 1e3,
                   &BillLine::time_us);
  }
  return std::move(bill).take();
}

}  // namespace pgstatsim
