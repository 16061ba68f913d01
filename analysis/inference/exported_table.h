#pragma once

#include <optional>

#include "analysis/inference/exported_workload.h"

namespace pgstatsim::inference {

/// What the rows and the count of evictions say, under the export's own version.
struct ExportedTable {
  ExportedWorkload summary;  ///< Without its workload.
  ViewExport completed;      ///< Empty where the rows are taken as they are.

  std::size_t size_bytes() const { return sizeof(ExportedEntry) * completed.size(); }
};

/// Finds the table's max, whether it has evicted, and what. Throws InputError.
ExportedTable infer_table(const Scenario& scenario, const ViewExport& entries,
                          const ExportSigns& signs, const std::optional<InfoExport>& info);

}  // namespace pgstatsim::inference
