#pragma once

#include <cstdint>

#include "base/interrupt.h"
#include "models/features/stat_statements/table/entry_table.h"
#include "models/features/stat_statements/table/traffic.h"

namespace pgstatsim::pgss {

/// The real table, brought to its steady state without a clock.
struct SettledTable {
  EntryTable table;
  Churn churn;
  bool is_settled = true;  ///< False if the cap on the work ended the run early.

  std::size_t size_bytes() const { return table.size_bytes() + churn.size_bytes(); }
};

/// Draws only the misses one by one, and gives each entry its hits in bulk before a pass. So a pass
/// takes O(max), however rare misses are.
SettledTable settle_table(const Traffic& traffic, std::uint64_t seed,
                          const InterruptCheck& check_interrupt);

}  // namespace pgstatsim::pgss
