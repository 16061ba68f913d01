#include "models/features/stat_statements/report/run_report.h"

#include <cmath>

#include "base/wording.h"
#include "models/features/stat_statements/module/accounts.h"
#include "models/features/stat_statements/report/figures.h"
#include "models/features/stat_statements/report/table_report.h"

namespace pgstatsim::pgss {
namespace {

/// A timed run whose insertions are this many standard errors off is not off by chance.
constexpr double kTimingMattersInErrors = 4;

double mean_pause_ns(const Tally& tally, const Cause& cause, const Counter& passes) {
  const double count = tally.counts.of(passes);
  return count == 0 ? 0 : tally.usage.cpu_ns(&cause) / count;
}

}  // namespace

void report_run(const Module& module, const SteadyState& steady, const Tally& tally,
                const RunEnd& end, Report& report) {
  TableActivity activity{
      .statements_per_s = 1e9 * tally.statements / tally.elapsed_ns,
      .miss_ratio = tally.counts.of(kInsertedEntries) / tally.statements,
      .evictions_per_statement = tally.counts.of(kEvictionPasses) / tally.statements,
      .compactions_per_statement = tally.counts.of(kCompactionPasses) / tally.statements,
      .eviction_pause_ns = mean_pause_ns(tally, kEviction, kEvictionPasses),
      .compaction_pause_ns = mean_pause_ns(tally, kCompaction, kCompactionPasses),
      .entries = end.entries,
      .file_peak_bytes = end.file_peak_bytes,
      .record_bytes = end.record_bytes,
      .appended_bytes_per_statement = tally.counts.of(kAppendedBytes) / tally.statements,
      .lost_counts_per_statement = tally.counts.of(kLostCounts) / tally.statements};
  if (module.setup.starts_empty) {
    report[figures::kDeallocs] = tally.counts.of(kEvictionPasses);
    report[figures::kCompactions] = tally.counts.of(kCompactionPasses);
  } else {
    // The settled table gives the finer miss ratio, unless timing has clearly changed it.
    const double expected = steady.miss_ratio * tally.statements;
    const bool timing_matters =
        !end.stages_evictions && std::abs(tally.counts.of(kInsertedEntries) - expected) >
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
      report.warnings.push_back("a table of " + format_number(module.max) +
                                " entries takes too long to settle fully in the simulator, so the "
                                "miss ratio may be somewhat high; compare with model analytic");
    }
  }
  add_figures(module, activity, report);
}

}  // namespace pgstatsim::pgss
