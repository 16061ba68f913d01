#include "analysis/predict/configuration.h"

#include "analysis/inference/described_table.h"
#include "base/parallel.h"
#include "models/engines/simulated/server.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {

using namespace parameters;

Configuration::Configuration(const Scenario& scenario, Side side, const Context& context,
                             const Effort& effort, const Variation& variation)
    : Configuration(
          with_described_table(
              with_settings(side == Side::kBase ? scenario.changed_by(kAgainst) : scenario,
                            context),
              context),
          side == Side::kBase && !scenario.has(kAgainst), context, effort, variation) {}

Configuration::Configuration(const Scenario& own, bool is_bare, const Context& context,
                             const Effort& effort, const Variation& variation)
    : context_(context),
      effort_(effort),
      is_simulated_(own.text(kModel) == "sim"),
      setup_(make_setup(own, context, variation)),
      bare_features_(make_features(own, setup_, context, Statistics::kNone)),
      features_(
          make_features(own, setup_, context, is_bare ? Statistics::kNone : Statistics::kAsGiven)),
      analytic_(setup_, features_) {
  if (!own.has(kStatements)) return;
  if (!is_simulated_) {
    throw InputError("statements needs model sim: the analytic model has only a steady state");
  }
  statement_limit_ = static_cast<std::uint64_t>(own.number(kStatements));
  if (!own.has(kRate)) return;
  const double transactions =
      own.number(kStatements) / setup_.workload.statements_per_transaction();
  check_run_length(1e9 * transactions / own.number(kRate));
}

Drive Configuration::drive_for(double work_scale, std::optional<double> rate_tps) const {
  return {.work_scale = work_scale,
          .rate_tps = rate_tps,
          .statement_limit = statement_limit_,
          .feature_work_ns = analytic_.feature_work_ns(work_scale),
          .states = features_.empty() ? TwoStates{} : analytic_.long_run(work_scale).states()};
}

Outcome Configuration::run(double work_scale, std::optional<double> rate_tps,
                           const Effort& effort) const {
  if (!is_simulated_) return estimate({.work_scale = work_scale, .rate_tps = rate_tps});
  const Drive drive = drive_for(work_scale, rate_tps);
  return finished(simulate(setup_, features_, drive, effort, context_.check_interrupt), drive);
}

void Configuration::run_beside(const std::function<void()>& one,
                               const std::function<void()>& other) const {
  if (is_simulated_) {
    side_by_side(context_.check_interrupt, one, other);
  } else {
    one();
    other();
  }
}

Outcome Configuration::finished(Outcome outcome, const Drive& drive) const {
  for (const auto& feature : features_) feature->finish(drive, outcome);
  return outcome;
}

}  // namespace pgstatsim
