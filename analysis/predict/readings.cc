#include "analysis/predict/readings.h"

#include <algorithm>
#include <cmath>

#include "analysis/predict/interval.h"
#include "analysis/predict/shares.h"
#include "base/roots.h"
#include "base/wording.h"

namespace pgstatsim {
namespace {

/// No statement is looked for that takes less than half of what the profile says.
constexpr double kLogQuickestScale = -0.7;

/// The works that are tried lie at least this far apart in their logarithms, and are at most so
/// many.
constexpr double kLeastLogStep = 0.3;
constexpr double kMostSteps = 7;
constexpr int kRefinements = 3;
constexpr Effort kEffortToScan{.target_error = 0.01, .max_statements = 120'000};

/// Where throughput follows the work at least this much, a figure has one reading.
constexpr double kTellingSensitivity = 0.6;

/// No run is spent on a work whose analytic throughput is further from the figure than this factor.
constexpr double kScreenFactor = 2.5;

/// A reading fits within so many standard errors. That of a share is as validation finds it.
constexpr double kFittingErrors = 2.5;
constexpr double kShareErrorPoints = 8;

/// Validation finds what a lock allows off by a third at times, which is more than the model's
/// error on average. This is the standard error of log TPS for each unit of the share lost.
constexpr double kCeilingErrorSlope = 0.35;

/// Among the readings that fit, the likeliest is the one whose shares come nearest. Without shares
/// it is the one whose work strays least from the profile's, which it may well do by this much in
/// its logarithm.
constexpr double kTellingSharePoints = 1;
constexpr double kLogScaleSpread = 1.2;
constexpr double kLogScaleSpreadWithShares = 5;

/// The edge of a collapse is narrow, so the analytic model looks for it in such steps. Few servers
/// sit just there, which makes a reading on it less likely by this misfit.
constexpr double kLogStepToEdge = 0.05;
constexpr double kMisfitOnEdge = 2;

/// Readings whose losses differ by less are one and the same.
constexpr double kDistinctPoints = 10;

/// Below this, a loss is no harm that a reading could hide.
constexpr double kHarmlessLossPct = 15;

struct Reading {
  double log_scale = 0;
  Outcome outcome;
  double loss_pct = 0;
  double worst_errors = 0;  ///< Of its misses, in standard errors.
  double misfit = 0;        ///< Twice the negative logarithm of how likely it is.
};

class Search {
 public:
  Search(const Configuration& server, const Observed& observed)
      : server_(server),
        observed_(observed),
        has_shares_(observed.cpu_pct || observed.lwlock_pct || observed.spin_delay_pct) {}

  void add(double log_scale, Outcome outcome) {
    const double ratio = std::min(outcome.tps / server_.bare_tps(std::exp(log_scale)), 1.0);
    const WaitEvents events(outcome);
    Reading reading{.log_scale = log_scale, .outcome = {}, .loss_pct = 100 * (1 - ratio)};
    const double tps_error =
        std::max(log_ratio_error(server_, ratio), kCeilingErrorSlope * (1 - ratio));
    reading.worst_errors = std::abs(std::log(outcome.tps / observed_.tps)) /
                           std::hypot(tps_error, outcome.relative_error);
    reading.misfit = std::pow(reading.worst_errors, 2);
    for (const auto& [seen_pct, own_pct] :
         {std::pair{observed_.cpu_pct, cpu_pct_of(server_.setup(), outcome)},
          std::pair{observed_.lwlock_pct, events.lwlock_pct()},
          std::pair{observed_.spin_delay_pct, events.spin_delay_pct()}}) {
      if (!seen_pct) continue;
      const double miss_points = std::abs(own_pct - *seen_pct);
      reading.worst_errors = std::max(reading.worst_errors, miss_points / kShareErrorPoints);
      // A wide miss is the model's error, and counts less than its square.
      reading.misfit += std::log1p(std::pow(miss_points / kTellingSharePoints, 2));
    }
    reading.misfit +=
        std::pow(log_scale / (has_shares_ ? kLogScaleSpreadWithShares : kLogScaleSpread), 2);
    reading.outcome = std::move(outcome);
    readings_.push_back(std::move(reading));
  }

  /// From statements so slow that they alone explain the figure, down to the quickest.
  void scan() {
    const double slowest = slowest_log_scale(server_, observed_.tps);
    const double step = std::max(kLeastLogStep, (slowest - kLogQuickestScale) / kMostSteps);
    const auto last = static_cast<int>(std::floor(slowest / step));
    for (auto index = static_cast<int>(std::ceil(kLogQuickestScale / step)); index <= last;
         ++index) {
      if (may_hide_a_reading(index * step)) try_at(index * step);
    }
    try_on_edge(slowest);
    const bool is_worth_refining = has_shares_ && readings_.size() > 1;
    for (int refinement = 1; is_worth_refining && refinement <= kRefinements; ++refinement) {
      const double centre = best().log_scale;
      for (const double side : {-1.0, 1.0}) try_at(centre + std::ldexp(side * step, -refinement));
    }
  }

  const Reading& first() const { return readings_.front(); }
  const Reading& best() const { return *std::ranges::min(fitting(), {}, &Reading::misfit); }

  /// Where none fits, the one that comes nearest.
  std::vector<const Reading*> fitting() const {
    const double most_errors =
        std::max(kFittingErrors,
                 std::ranges::min_element(readings_, {}, &Reading::worst_errors)->worst_errors);
    std::vector<const Reading*> found;
    for (const Reading& reading : readings_) {
      if (reading.worst_errors <= most_errors) found.push_back(&reading);
    }
    return found;
  }

  bool has_shares() const { return has_shares_; }

 private:
  /// The profile's own work is a likely answer, so it gets a full run.
  void try_at(double log_scale) {
    const double scale = std::exp(log_scale);
    add(log_scale, log_scale == 0 ? server_.run(scale) : server_.run_briefly(scale, kEffortToScan));
  }

  /// On the edge of a collapse, more work gives more throughput, and any between the two states'.
  void try_on_edge(double slowest_log_scale) {
    const auto excess = [&](double log_scale) {
      return std::log(server_.analytic().tps(std::exp(log_scale)) / observed_.tps);
    };
    if (excess(kLogQuickestScale) >= 0) return;
    for (int step = 1; kLogQuickestScale + (step * kLogStepToEdge) < slowest_log_scale; ++step) {
      const double high = kLogQuickestScale + (step * kLogStepToEdge);
      if (excess(high) < 0) continue;
      const double log_scale = find_root(excess, high - kLogStepToEdge, high, 1e-4);
      if (server_.analytic().long_run(std::exp(log_scale)).states().edge_spinners == 0) return;
      try_at(log_scale);
      readings_.back().misfit += kMisfitOnEdge;
      return;
    }
  }

  bool may_hide_a_reading(double log_scale) const {
    const double scale = std::exp(log_scale);
    const AnalyticModel::LongRun run = server_.analytic().long_run(scale);
    const double slowest = slowest_hand_over_factor(server_);
    if (run.states(slowest).edge_spinners == 0 &&
        sensitivity_to_work(server_.analytic(), scale) > kTellingSensitivity) {
      return false;
    }
    return run.tps(slowest) < kScreenFactor * observed_.tps &&
           kScreenFactor * run.tps() > observed_.tps;
  }

  const Configuration& server_;
  const Observed& observed_;
  bool has_shares_;
  std::vector<Reading> readings_;
};

std::string in_words(double loss_pct) {
  return format_number(loss_pct < 1 ? std::round(10 * loss_pct) / 10 : std::round(loss_pct)) + "%";
}

void say_both(const Reading& mildest, const Reading& harshest, const Observed& observed,
              Anchor& anchor) {
  const bool is_spinning = has_collapsed(harshest.outcome);
  const bool has_deciding_share =
      is_spinning ? observed.spin_delay_pct.has_value() : observed.lwlock_pct || observed.cpu_pct;
  const std::string figure = "observed_tps " + format_number(observed.tps);
  const std::string request =
      is_spinning ? "give observed_spin_delay_pct from pg_stat_activity"
                  : "give observed_lwlock_pct from pg_stat_activity, or observed_cpu_pct";
  if (has_deciding_share || mildest.loss_pct > kHarmlessLossPct) {
    anchor.warnings.push_back(
        figure +
        " is about what a lock allows, which hides how long the statements themselves take: "
        "statistics " +
        "may cost as little as " + in_words(mildest.loss_pct) + " or as much as " +
        in_words(harshest.loss_pct) + ", and the interval covers that; " +
        (has_deciding_share ? "" : request + ", or ") +
        "give baseline_tps, or a TPS measured with fewer clients and their number in --anchor");
    return;
  }
  anchor.unknown = "observed_tps fits both slow statements and a collapse on the module's locks";
  anchor.warnings.push_back(figure +
                            " has two readings: slow statements, of which statistics cost " +
                            in_words(mildest.loss_pct) +
                            ", or quick ones that wait for the module's locks and lose up to " +
                            in_words(harshest.loss_pct) + "; to decide, " + request);
}

}  // namespace

Anchor read_observation(const Configuration& server, const Observed& observed) {
  constexpr std::string_view kName = "observed_tps";
  const Crossing crossing = find_crossing(server, observed.tps, kName);
  Search search(server, observed);
  search.add(std::log(crossing.anchor.work_scale), crossing.anchor.outcome.value());
  if (server.has_statistics()) search.scan();

  const auto fitting = search.fitting();
  const auto [mildest, harshest] = std::ranges::minmax(fitting, {}, &Reading::loss_pct);
  const bool is_one_reading = harshest->loss_pct - mildest->loss_pct < kDistinctPoints;
  const Reading& best = search.best();
  if (!crossing.is_within_reach && best.worst_errors > kFittingErrors) {
    refuse_out_of_reach(server, observed.tps, crossing.ceiling_tps, kName);
  }
  if (is_one_reading && crossing.is_within_reach &&
      std::ranges::count(fitting, &search.first()) > 0 && !search.has_shares()) {
    return crossing.anchor;
  }
  if (&best == &search.first() && is_one_reading) return crossing.anchor;

  const double scale = std::exp(best.log_scale);
  const bool has_run_in_full = best.log_scale == 0 || &best == &search.first();
  Anchor anchor{.work_scale = scale, .outcome = has_run_in_full ? best.outcome : server.run(scale)};
  anchor.tps_factor = observed.tps / anchor.outcome->tps;
  if (is_one_reading) return anchor;
  for (const Reading* end : {mildest, harshest}) {
    if (end != &best) anchor.other_work_scales.push_back(std::exp(end->log_scale));
  }
  say_both(*mildest, *harshest, observed, anchor);
  return anchor;
}

}  // namespace pgstatsim
