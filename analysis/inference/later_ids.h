#pragma once

#include <optional>

#include "workloads/view_export.h"

namespace pgstatsim::inference {

/// The entries that a server of a later version would have. `completed` has the rows of `seen`
/// that are frequent, and inferred entries in place of the rest.
ViewExport with_later_ids(const ViewExport& completed, const ViewExport& seen, int export_version,
                          int version);

/// Of the calls of such entries, the share that still goes to many inferred queries.
double share_still_apart(const ViewExport& entries);

/// The first version that gives most of a family's rows an id that they share with others.
std::optional<int> version_that_merges(const ViewExport& seen, Family family);

}  // namespace pgstatsim::inference
