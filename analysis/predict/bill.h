#pragma once

#include <vector>

#include "analysis/predict/configuration.h"
#include "analysis/predict/diagnosis.h"
#include "pgstatsim/predict.h"

namespace pgstatsim {

/// Shares out the losses of `server`, and the time of its `outcome` at the scenario's load.
///
/// Features that have a cause or a resource in common, such as the log, share its time and its
/// queue by the work that each brings to it.
std::vector<BillLine> bill_of(const Configuration& server, double work_scale,
                              const Outcome& outcome, const Losses& losses);

}  // namespace pgstatsim
