#include "models/features/stat_statements/report/run_report.h"

#include <algorithm>
#include <cmath>

#include "base/wording.h"
#include "models/features/stat_statements/report/figures.h"

namespace pgstatsim::pgss {
namespace {

/// A timed run whose insertions are this many standard errors off is not off by chance.
constexpr double kTimingMattersInErrors = 4;

double mean_pause_ns(const Tally& tally, Cause cause, std::string_view count_name) {
  const double count = tally.count(count_name);
  return count == 0 ? 0 : tally.usage.cpu_ns[cause] / count;
}

}  // namespace

void report_run(const Module& module, const SteadyState& steady, const Tally& tally,
                const RunEnd& end, Report& report) {
  TableActivity activity{
      .statements_per_s = 1e9 * tally.statements / tally.elapsed_ns,
      .miss_ratio = tally.count(kInsertions) / tally.statements,
      .evictions_per_statement = tally.count(kEvictions) / tally.statements,
      .compactions_per_statement = tally.count(kCompactions) / tally.statements,
      .eviction_pause_ns = mean_pause_ns(tally, Cause::kEviction, kEvictions),
      .compaction_pause_ns = mean_pause_ns(tally, Cause::kCompaction, kCompactions),
      .entries = end.entries,
      .file_peak_bytes = end.file_peak_bytes,
      .record_bytes = end.record_bytes,
      .appended_bytes_per_statement = tally.count(kAppendedBytes) / tally.statements};
  double counts_per_statement = 1e-300;
  for (const KeyTraffic& group : module.traffic.groups) {
    counts_per_statement += group.calls_per_statement * group.counts_per_call;
  }
  activity.skipped_share =
      std::min(1.0, tally.count(kSkippedCounts) / tally.statements / counts_per_statement);
  if (module.setup.starts_empty) {
    report.figures["deallocs"] = tally.count(kEvictions);
    report.figures["compactions"] = tally.count(kCompactions);
  } else {
    // The settled table gives the finer miss ratio, unless timing has clearly changed it.
    const double expected = steady.miss_ratio * tally.statements;
    const bool timing_matters =
        !end.stages_evictions && std::abs(tally.count(kInsertions) - expected) >
                                     kTimingMattersInErrors * std::sqrt(expected);
    if (!timing_matters) {
      activity.miss_ratio = steady.miss_ratio;
      activity.appended_bytes_per_statement = steady.appended_bytes_per_statement;
      activity.evictions_per_statement = steady.evictions_per_statement;
    }
    activity.entries = steady.entries;
    activity.record_bytes = steady.record_bytes;
    activity.file_peak_bytes = steady.file_peak_bytes;
    if (!end.began_settled) {
      report.warnings.push_back(
          "a table of " + format_number(module.max) +
          " entries takes too long to settle fully, so the miss ratio may be somewhat high; "
          "compare with model analytic");
    }
  }
  add_figures(module, activity, report);
}

}  // namespace pgstatsim::pgss
