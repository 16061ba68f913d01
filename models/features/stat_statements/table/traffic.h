#pragma once

#include <string>
#include <vector>

namespace pgstatsim::pgss {

/// What one group of queries asks of the table.
struct KeyTraffic {
  double keys = 1;
  double calls_per_statement = 0;  ///< Of all its keys; 0 if the table never sees them.
  double counts_per_call = 1;      ///< 0 for entries that stay sticky; 2 if planning counts too.
  double text_bytes = 0;
};

/// All that the table's steady state depends on. Groups are in the workload's order.
struct Traffic {
  int max = 0;
  std::vector<KeyTraffic> groups;

  /// The keys that the table sees.
  double keys() const {
    double sum = 0;
    for (const KeyTraffic& group : groups) sum += group.calls_per_statement > 0 ? group.keys : 0;
    return sum;
  }

  /// Equal for equal traffic.
  std::string fingerprint() const {
    const auto* bytes = reinterpret_cast<const char*>(groups.data());
    return std::to_string(max) + std::string(bytes, groups.size() * sizeof(KeyTraffic));
  }
};

/// The table's steady state, by group.
struct Churn {
  std::vector<double> entries;  ///< Just before a pass.
  std::vector<double> insertions_per_statement;
  double repeated_share = 1;       ///< Of the entries, those that were called again and again.
  double one_off_life_passes = 0;  ///< Of an entry that is called once; by formula only.

  std::size_t size_bytes() const { return 2 * sizeof(double) * entries.size(); }
};

}  // namespace pgstatsim::pgss
