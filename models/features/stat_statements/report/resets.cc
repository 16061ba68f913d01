#include "models/features/stat_statements/report/resets.h"

#include <algorithm>
#include <cmath>

#include "base/roots.h"
#include "models/features/stat_statements/module/costs.h"
#include "models/features/stat_statements/report/figures.h"

namespace pgstatsim::pgss {
namespace {

struct Filling {
  double entries = 0;
  double text_bytes = 0;
};

Filling filling_after(const Traffic& traffic, double statements) {
  Filling filling;
  for (const KeyTraffic& group : traffic.groups) {
    const double called =
        group.keys * -std::expm1(-statements * group.calls_per_statement / group.keys);
    filling.entries += called;
    filling.text_bytes += called * (group.text_bytes + 1);
  }
  return filling;
}

}  // namespace

void add_resets(const Module& module, double interval_s, Outcome& outcome) {
  using namespace figures;
  Report& report = outcome.report;
  const double statements =
      interval_s * outcome.tps * module.setup.workload.statements_per_transaction();
  const double until_full = std::exp(find_root(
      [&](double log_statements) {
        return filling_after(module.traffic, std::exp(log_statements)).entries - module.max;
      },
      std::min(std::log(statements) - 1, 0.0), std::log(statements), 1e-6));
  const Filling filled = filling_after(module.traffic, until_full);
  const bool fills = filling_after(module.traffic, statements).entries > module.max;
  const double full_share = fills ? 1 - (until_full / statements) : 0;

  const double growth_bytes_per_s = report.of(kTextFileGrowthBytesPerS);
  const double appended_bytes = filled.text_bytes + (full_share * interval_s * growth_bytes_per_s);
  const bool compacts = fills && appended_bytes >= report.of(kTextFilePeakBytes);
  report[kMissRatio] = (filled.entries / statements) + (full_share * report.of(kMissRatio));
  report[kEntries] = std::min<double>(filled.entries, module.max);
  report[kDeallocsPerS] *= full_share;
  report[kCompactionsPerS] *= compacts ? full_share : 0;
  if (!fills) report[kEvictionPauseMs] = 0;
  if (!compacts) report[kCompactionPauseMs] = 0;
  if (module.has_text_file) {
    report[kTextFilePeakBytes] = std::min(report.of(kTextFilePeakBytes), appended_bytes);
    report[kTextFileGrowthBytesPerS] = appended_bytes / interval_s;
  }

  const Costs& costs = module.setup.machine.costs;
  report[kResetsPerS] = 1 / interval_s;
  report[kResetPauseMs] = ((report.of(kEntries) * costs[kEvictionScanNs]) + costs[kCompactionNs] +
                           (report.of(kTextFilePeakBytes) * costs[kTruncateNsPerByte])) /
                          1e6;
}

}  // namespace pgstatsim::pgss
