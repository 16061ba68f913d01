#pragma once

#include <vector>

#include "models/features/stat_statements/table/entry_table.h"
#include "models/features/stat_statements/table/traffic.h"
#include "workloads/workload.h"

namespace pgstatsim::pgss {

/// The chance that a call, drawn from the traffic, finds no entry in a table as it is now.
/// O(1) for each entry that comes or goes.
class MissChance {
 public:
  MissChance(const Traffic& traffic, const EntryTable& table) {
    double calls = 0;
    for (const KeyTraffic& group : traffic.groups) calls += group.calls_per_statement;
    for (const KeyTraffic& group : traffic.groups) {
      share_of_a_key_.push_back(calls == 0 ? 0 : group.calls_per_statement / group.keys / calls);
    }
    for (const EntryTable::Entry& entry : table.entries()) {
      if (entry.is_live) add(entry.key);
    }
  }

  double value() const { return value_; }
  void add(std::uint64_t key) { value_ -= share_of_a_key_[group_of(key)]; }
  void remove(std::uint64_t key) { value_ += share_of_a_key_[group_of(key)]; }

 private:
  std::vector<double> share_of_a_key_;  // By group.
  double value_ = 1;
};

}  // namespace pgstatsim::pgss
