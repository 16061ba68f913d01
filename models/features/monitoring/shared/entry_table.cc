#include "models/features/monitoring/shared/entry_table.h"

#include <algorithm>
#include <numeric>

#include "models/features/stat_statements/module/costs.h"
#include "models/features/stat_statements/module/step_costs.h"
#include "models/features/stat_statements/table/churn_model.h"
#include "models/features/stat_statements/table/entry_table.h"

namespace pgstatsim::monitoring {
namespace {

Spread spread_of(const Statements& statements, const Statements::OfCall& visits) {
  const double all = statements.per_statement(visits);
  Spread spread{.busiest = 0, .collision = 0};
  for (const Call& call : statements.calls) {
    if (call.group.is_per_client || all <= 0) continue;
    const double share = call.per_statement * visits(call) / all;
    const double of_one_key = share / static_cast<double>(call.group.keys);
    spread.busiest = std::max(spread.busiest, of_one_key);
    spread.collision += share * of_one_key;
  }
  return spread;
}

}  // namespace

Step update_entry(const Statements& statements, const Resource& table_lock,
                  const Resource& entry_lock, const Statements::OfCall& visits,
                  double counters_size) {
  const Costs& costs = statements.costs;
  const step::Spin counting{
      .resource = &entry_lock,
      .work = {.compute_ns = counters_size * costs[pgss::kCountNs],
               .transfers = std::max(counters_size * costs[pgss::kCounterTransfers], 1.0)},
      .spread = spread_of(statements, visits),
      .is_by_key = true};
  return repeat(
      statements.each(visits),
      steps_of(hold(table_lock, LockMode::kShared,
                    steps_of(compute(*table_lock.cause, costs[pgss::kLookupNs]), Step{counting}))));
}

Step note_in_slot(const Setup& setup, const Costs& costs, const Resource& lock,
                  const std::function<bool(const QueryGroup&)>& is_noted) {
  // The slots lie side by side, so another core has had the line. And a whole statement has run
  // since the backend last touched that page, so its address must be translated anew.
  const Work storing{.stall_ns = costs[pgss::kPageWalkNs], .transfers = 1};
  return repeat(Amount::by_group(setup.workload, is_noted),
                steps_of(hold(lock, LockMode::kExclusive, steps_of(spend(*lock.cause, storing)))));
}

Step insert_entry(const Costs& costs, const Resource& table_lock) {
  return hold(table_lock, LockMode::kExclusive,
              steps_of(spend(*table_lock.cause, {.compute_ns = costs[pgss::kInsertNs],
                                                 .transfers = costs[pgss::kInsertTransfers]})));
}

Evictions::Evictions(const pgss::Traffic& traffic, Memo& memo)
    : max_(traffic.max), churn_(memo.recall("churn " + traffic.fingerprint(), [&] {
        return pgss::expected_churn(traffic);
      })) {}

double Evictions::insertions(const Call& call) const {
  return call.per_statement > 0 ? churn_->insertions_per_statement[call.index] / call.per_statement
                                : 0;
}

Work Evictions::pass(const Costs& costs) const {
  return {.stall_ns = pgss::eviction_ns(max_, churn_->repeated_share, costs),
          .transfers = max_ * costs[pgss::kEvictionTransfers]};
}

Step Evictions::passes(const Statements& statements, const Resource& table_lock) const {
  const step::Hold pause{
      .resource = &table_lock, .mode = LockMode::kExclusive, .length = step::Hold::Length::kPause};
  const double victims = pgss::victims_per_pass(max_);
  return repeat(statements.each([&](const Call& call) { return insertions(call) / victims; }),
                steps_of(Step{pause, steps_of(spend(*table_lock.cause, pass(statements.costs)))}));
}

Burden Evictions::burden(const Setup& setup, const Outcome& outcome) const {
  const std::vector<double>& insertions = churn_->insertions_per_statement;
  const Work work = pass(setup.machine.costs);
  return {.pause_ms = (work.stall_ns +
                       work.lines_ns(setup.topology.transfer_from_any_ns(setup.busy_vcpus()))) /
                      1e6,
          .pauses_per_s = outcome.tps * setup.workload.statements_per_transaction() *
                          std::accumulate(insertions.begin(), insertions.end(), 0.0) /
                          pgss::victims_per_pass(max_)};
}

}  // namespace pgstatsim::monitoring
