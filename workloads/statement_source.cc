#include "workloads/statement_source.h"

namespace pgstatsim {

StatementSource::GroupLottery::GroupLottery(const Workload& workload, bool nested) {
  std::vector<double> weights;
  for (std::uint32_t index = workload.script_length; index < workload.groups.size(); ++index) {
    const QueryGroup& group = workload.groups[index];
    if (group.is_nested != nested || group.calls_per_transaction == 0) continue;
    groups.push_back(index);
    weights.push_back(group.calls_per_transaction);
    total_calls += group.calls_per_transaction;
  }
  lots = sim::AliasTable(weights);
}

StatementSource::StatementSource(const Workload& workload)
    : workload_(&workload),
      drawn_(workload, false),
      nested_(workload, true),
      replacement_chance_(drawn_.total_calls / workload.statements_per_transaction()),
      nested_per_statement_(nested_.total_calls / workload.statements_per_transaction()) {}

}  // namespace pgstatsim
