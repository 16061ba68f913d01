#include "analysis/predict/runs.h"

#include "analysis/predict/interval.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {
namespace {

using namespace parameters;

/// A generous bound on how far the analytic model overrates a server that has not collapsed.
constexpr double kMostAnalyticErrorFactor = 3;

/// Statistics can tip a server over if, with all connections busy, they leave it less than this
/// share of what they leave it at its capacity.
constexpr double kTippingShare = 0.85;

}  // namespace

Runs::Runs(const Anchor& anchor, const Scenario& scenario, const Context& context,
           const Effort& effort)
    : work_scale_(anchor.work_scale),
      capacity_(at_capacity(scenario, context, effort, work_scale_)) {
  if (scenario.has(kRate)) {
    rate_tps_ = scenario.number(kRate) / anchor.tps_factor;
    all_busy_ = with_all_busy(scenario, context, effort);
  }
  if (anchor.outcome) {
    FullLoad& anchored = all_busy_ ? *all_busy_ : capacity_;
    const bool is_candidate = scenario.has(kObservedTps) || scenario.has(kObservedCpuPct);
    (is_candidate ? anchored.candidate : anchored.base).outcome = *anchor.outcome;
  }
  capacity_.run(work_scale_);
  is_tipped_ = rate_tps_ && tips_over(*rate_tps_);
}

Runs::Outcomes Runs::shown() const {
  Outcomes outcomes;
  capacity_.candidate.configuration->run_beside(
      [&] { outcomes.base = at_load(connected().base, capacity_.base); },
      [&] {
        outcomes.candidate = is_tipped_ ? connected().candidate.outcome
                                        : at_load(connected().candidate, capacity_.candidate);
      });
  return outcomes;
}

bool Runs::tips_over(double rate_tps) {
  FullLoad& all = all_busy_.value();
  const Configuration& server = *all.candidate.configuration;
  const int best_busy = capacity_.candidate.configuration->setup().clients;
  if (server.setup().clients <= best_busy || rate_tps < assured_tps(server)) return false;
  all.run(work_scale_);
  return kHighestUtilization * all.candidate.outcome.tps < rate_tps &&
         all.tps_ratio() < kTippingShare * capacity_.tps_ratio();
}

/// What a simulation is sure to reach. The time in a collapse counts for nothing: the spinners
/// then starve the table's writers, which the analytic model does not see.
double Runs::assured_tps(const Configuration& server) const {
  const AnalyticModel::LongRun run = server.analytic().long_run(work_scale_);
  const double slowest = slowest_hand_over_factor(server);
  return (1 - run.states(slowest).collapsed_share) * run.tps(slowest) / kMostAnalyticErrorFactor;
}

Outcome Runs::at_load(const FullLoad::Server& connected, const FullLoad::Server& best) const {
  if (!rate_tps_ || *rate_tps_ > kHighestUtilization * best.outcome.tps) return best.outcome;
  return (can_take_turns(connected) ? connected : best).configuration->run(work_scale_, rate_tps_);
}

/// Taking turns on all connections chills the caches, which near capacity only a few can afford.
bool Runs::can_take_turns(const FullLoad::Server& connected) const {
  return connected.outcome.tps == 0 ||
         rate_tps_.value_or(0) <= kHighestUtilization * connected.outcome.tps;
}

}  // namespace pgstatsim
