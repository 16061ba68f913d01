#pragma once

#include <cstdint>
#include <vector>

#include "sim/alias_table.h"
#include "workloads/workload.h"

namespace pgstatsim {

/// Draws a workload's statements in O(1) each. It has no state: clients bring their own stream.
class StatementSource {
 public:
  /// `workload` must outlive the source.
  explicit StatementSource(const Workload& workload);

  /// The statement at position `step` of one of `client`'s transactions.
  Statement top_level(std::uint32_t step, int client, sim::Random& random) const {
    const bool scripted = step < workload_->script_length &&
                          (drawn_.total_calls == 0 || !random.chance(replacement_chance_));
    return pick_key(scripted ? step : drawn_.draw(random), client, random);
  }

  /// How many nested statements the next top-level one runs.
  std::uint32_t nested_count(sim::Random& random) const {
    if (nested_per_statement_ == 0) return 0;
    return static_cast<std::uint32_t>(nested_per_statement_ + random.uniform());
  }

  Statement nested(int client, sim::Random& random) const {
    return pick_key(nested_.draw(random), client, random);
  }

 private:
  struct GroupLottery {
    GroupLottery(const Workload& workload, bool nested);
    std::uint32_t draw(sim::Random& random) const {
      return groups[groups.size() == 1 ? 0 : lots.draw(random)];
    }

    std::vector<std::uint32_t> groups;
    sim::AliasTable lots;
    double total_calls = 0;
  };

  Statement pick_key(std::uint32_t group, int client, sim::Random& random) const {
    const QueryGroup& queries = workload_->groups[group];
    return make_statement(group, queries.is_per_client ? static_cast<std::uint64_t>(client)
                                                       : random.below(queries.keys));
  }

  const Workload* workload_;
  GroupLottery drawn_;
  GroupLottery nested_;
  double replacement_chance_;
  double nested_per_statement_;
};

}  // namespace pgstatsim
