#include "analysis/predict/doubts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/inference/described_table.h"
#include "analysis/predict/full_load.h"

namespace pgstatsim {
namespace {

/// Without an anchor, an export's own work is known to about this factor.
constexpr double kOwnWorkFactor = 1.5;

constexpr Effort kEffortOfABound{.target_error = 0.005, .max_statements = 200'000};

Interval of_other_reading(double work_scale, bool is_state_known, const Scenario& scenario,
                          const Context& context) {
  FullLoad full = at_capacity(scenario, context, kEffortOfABound, work_scale);
  full.run(work_scale);
  return interval_of(full, work_scale, is_state_known);
}

/// The ends of what an export or a full table allows, by the analytic model.
class ExportRange {
 public:
  ExportRange(const Anchor& anchor, Scenario scenario, const Context& context)
      : anchor_(anchor), scenario_(std::move(scenario)), context_(context) {
    scenario_.set("model", "analytic");
    scenario_.unset("statements");
  }

  double tps_ratio(Guess guess) const {
    const double scale = work_scale(guess);
    FullLoad full = at_capacity(scenario_, context_, {}, scale, guess);
    full.run(scale);
    return full.tps_ratio();
  }

 private:
  /// A measured figure has fixed the CPU time, whatever it is made of.
  double work_scale(Guess guess) const {
    if (guess == Guess::kLikeliest) return anchor_.work_scale;
    if (!anchor_.is_measured) return guess == Guess::kMild ? kOwnWorkFactor : 1 / kOwnWorkFactor;
    return anchor_.work_scale * server_cpu_ns(Guess::kLikeliest) / server_cpu_ns(guess);
  }

  double server_cpu_ns(Guess guess) const {
    const Configuration server(scenario_, Configuration::Side::kCandidate, context_, {},
                               {.guess = guess});
    const Phases phases = server.analytic().mean_phases(1);
    return phases.cpu_ns() - phases.exchange_ns;
  }

  const Anchor& anchor_;
  Scenario scenario_;
  const Context& context_;
};

}  // namespace

Interval with_doubts(Interval interval, double tps_ratio, const Anchor& anchor,
                     const Scenario& scenario, const Context& context) {
  if (has_export(scenario, context) ||
      is_full_at_unknown_rate(with_described_table(with_settings(scenario, context), context))) {
    const ExportRange range(anchor, scenario, context);
    const double likeliest = range.tps_ratio(Guess::kLikeliest);
    const double mild = std::log(range.tps_ratio(Guess::kMild) / likeliest);
    const double harsh = std::log(range.tps_ratio(Guess::kHarsh) / likeliest);
    interval =
        widened(interval, tps_ratio, std::min({mild, harsh, 0.0}), std::max({mild, harsh, 0.0}));
  }
  for (const double work_scale : anchor.other_work_scales) {
    const Interval other = of_other_reading(work_scale, anchor.is_state_known, scenario, context);
    interval.low = std::min(interval.low, other.low);
    interval.high = std::max(interval.high, other.high);
  }
  return interval;
}

}  // namespace pgstatsim
