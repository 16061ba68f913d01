#include "models/features/monitoring/shared/statements.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/features/monitoring/shared/costs.h"

namespace pgstatsim::monitoring {
namespace {

/// A profile's own work is known to this factor, so an anchor within it shows nothing new.
constexpr double kExplainedScale = 2;

/// In mean statements: the longest work that is left with its own statement, and a piece of the
/// rest.
constexpr double kLongestInMeans = 10;

constexpr double kClockReadsOfTimer = 4;

class Remark : public Feature {
 public:
  explicit Remark(std::string warning) : warning_(std::move(warning)) {}

  void write_steps(const Costs& /*costs*/, Script& /*script*/) const override {}
  void finish(const Drive& /*drive*/, Outcome& outcome) const override {
    outcome.report.warnings.push_back(warning_);
  }

 private:
  std::string warning_;
};

}  // namespace

Statements::Statements(const Setup& server_setup, const Costs& own_costs, double work_scale)
    : setup(server_setup), costs(own_costs) {
  const OwnWork work(setup, work_scale);
  mean_cpu_ns_ = work.mean.cpu_ns();
  const double unexplained_share = std::max(1 - (kExplainedScale / work_scale), 0.0);
  calls.reserve(work.by_group.size());
  for (const QueryGroup& group : setup.workload.groups) {
    const Phases& phases = work.by_group[calls.size()];
    calls.push_back(
        {.group = group,
         .index = calls.size(),
         .per_statement = setup.calls_per_statement(group),
         .phases = phases,
         .unexplained_ns =
             group.execute_ns ? 0 : unexplained_share * (phases.cpu_ns() - phases.exchange_ns)});
  }
}

Amount Statements::each(const OfCall& of_call) const {
  return Amount::by_index(setup.workload, [&](std::size_t group) { return of_call(calls[group]); });
}

double Statements::per_statement(const OfCall& of_call) const {
  double sum = 0;
  for (const Call& call : calls) sum += call.per_statement * of_call(call);
  return sum;
}

double Statements::mean(const OfCall& of_call, const OfCall& weight) const {
  const double occasions = per_statement(weight);
  if (occasions <= 0) return 0;
  return per_statement([&](const Call& call) { return weight(call) * of_call(call); }) / occasions;
}

Step Statements::compute(const Cause& cause, const OfCall& work_ns) const {
  const Amount whole_ns = each(work_ns);
  const auto whole = [&](const Call& call) { return whole_ns.of(call.index); };
  const double most_ns = kLongestInMeans * (mean_cpu_ns_ + per_statement(whole));
  const auto kept = [&](const Call& call) { return std::min(whole(call), most_ns); };
  const double pieces =
      per_statement([&](const Call& call) { return whole(call) - kept(call); }) / most_ns;
  if (pieces == 0) return pgstatsim::compute(cause, whole_ns);
  return repeat(
      1, steps_of(pgstatsim::compute(cause, each(kept)),
                  repeat(each([&](const Call& call) { return call.group.is_nested ? 0 : pieces; }),
                         steps_of(pgstatsim::compute(cause, most_ns)))));
}

double Statements::chill(double own_work_ns, double chance) const {
  const double chilling_ns = chance * costs[kChillingNs];
  return 1 + (costs[kColdCodeSlowdown] *
              (chilling_ns > 0 ? -std::expm1(-own_work_ns / chilling_ns) : 1));
}

double Statements::hook_chill(const Call& call) const {
  return chill(call) * std::lerp(1.0, costs.warm_hook_share, setup.warm_share(call.group));
}

double Statements::hooks_ns(const Call& call) const {
  return call.group.has_plan() ? hook_chill(call) * costs[kExtensionHooksNs] : 0;
}

double Statements::timer_ns(const Call& call) const {
  return (hook_chill(call) * costs[kStatementTimerNs]) + (kClockReadsOfTimer * costs.clock_read_ns);
}

void PerStatement::write_steps(const Costs& costs, Script& script) const {
  script.add(Hook::kExecute, steps(Statements(setup_, costs, script.use_work_scale())));
}

std::unique_ptr<const Feature> without_effect(std::string warning) {
  return std::make_unique<Remark>(std::move(warning));
}

}  // namespace pgstatsim::monitoring
