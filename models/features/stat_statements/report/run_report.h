#pragma once

#include "base/report.h"
#include "models/accounts/tally.h"
#include "models/features/stat_statements/module/steady_state.h"

namespace pgstatsim::pgss {

/// The simulated module when its run has ended.
struct RunEnd {
  double entries = 0;
  double file_peak_bytes = 0;
  double record_bytes = 0;
  bool stages_evictions = false;
  bool began_settled = true;
};

/// Adds the figures of a simulated run. Where the settled table knows one better, it is that.
void report_run(const Module& module, const SteadyState& steady, const Tally& tally,
                const RunEnd& end, Report& report);

}  // namespace pgstatsim::pgss
