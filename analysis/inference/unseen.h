#pragma once

#include "workloads/view_export.h"

namespace pgstatsim::inference {

/// All queries of an export's window, those that were evicted too.
struct Completed {
  ViewExport entries;
  double endless_calls_low = 0;  ///< The 90% range of the calls that never repeat.
  double endless_calls_high = 0;
};

inline bool is_endless_by_nature(const ExportedEntry& row) {
  return facts_of(row.family).is_endless_by_nature;
}

/// For a table that holds several passes' worth of entries with one call, or one burst of them. How
/// often the others came back tells how many queries there are at each rate. docs/exports.md
/// explains it.
Completed from_rare_entries(const ViewExport& seen, const InfoExport& info, int max);
bool has_rare_entries(const ViewExport& seen, int max);

/// What a table of `max` would insert in the steady state, while these entries get their calls.
double insertions_of(const ViewExport& entries, int max);

/// For a table that is full of frequent queries, or for only its top rows. Their ranking is
/// continued until the table would have evicted as often as it did.
Completed by_continuing_ranks(const ViewExport& seen, double deallocs, int max);

}  // namespace pgstatsim::inference
