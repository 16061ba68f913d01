#pragma once

#include "workloads/view_export.h"

namespace pgstatsim::inference {

/// Whether the rows are like those of ORDER BY ... DESC LIMIT n, or of a search for some
/// statements.
bool looks_like_a_selection(const ViewExport& entries, const ExportSigns& signs);

}  // namespace pgstatsim::inference
