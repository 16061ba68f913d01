#pragma once

#include <string_view>

#include "base/report.h"
#include "models/features/stat_statements/module/steady_state.h"
#include "models/resources/tally.h"

namespace pgstatsim::pgss {

/// What the module counts in a tally.
inline constexpr std::string_view kInsertions = "insertions";
inline constexpr std::string_view kSkippedCounts = "skipped counts";
inline constexpr std::string_view kAppendedBytes = "appended bytes";
inline constexpr std::string_view kEvictions = "evictions";
inline constexpr std::string_view kCompactions = "compactions";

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
