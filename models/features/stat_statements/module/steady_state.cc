#include "models/features/stat_statements/module/steady_state.h"

#include <algorithm>

#include "models/features/stat_statements/table/entry_table.h"
#include "models/features/stat_statements/table/text_file.h"

namespace pgstatsim::pgss {

SteadyState::SteadyState(const Module& module, const Churn& churn)
    : repeated_share(churn.repeated_share) {
  double plan_bytes = 0;
  for (std::size_t index = 0; index < module.paths.size(); ++index) {
    const double insertions = churn.insertions_per_statement[index];
    const double text_bytes = module.traffic.groups[index].text_bytes;
    miss_ratio += insertions;
    inserted_bytes += insertions * text_bytes;
    if (module.paths[index].stores_at_parse) {
      normalized_share += insertions;
      normalized_bytes += insertions * module.setup.workload.groups[index].text_bytes;
      normalized_constants += insertions * module.paths[index].further_constants;
    }
    entries += churn.entries[index];
    record_bytes += churn.entries[index] * (text_bytes + 1);
    appended_bytes_per_statement += insertions * (text_bytes + 1);
    if (!module.has_plans(index)) continue;
    const double captures = module.plan_captures(index, churn);
    plans_per_statement += captures;
    // An entry that is evicted before its second capture has only one plan.
    const double kept = std::min(module.plans.per_entry, captures / (insertions + 1e-300));
    plan_bytes += churn.entries[index] * std::max(kept, 1.0) * (module.plans.text_bytes + 1);
  }
  record_bytes += plan_bytes;
  plan_bytes_per_entry = plan_bytes / std::max(entries, 1.0);
  appended_bytes_per_statement += plans_per_statement * (module.plans.text_bytes + 1);
  live_bytes = record_bytes;
  if (miss_ratio > 0) {
    for (double* mean :
         {&inserted_bytes, &normalized_share, &normalized_bytes, &normalized_constants})
      *mean /= miss_ratio;
    evictions_per_statement = miss_ratio / victims_per_pass(module.max);
    scan_misses = module.setup.caches().miss_shares(module.area, 1 / evictions_per_statement);
    // Between passes the table is half a pass short of full.
    live_bytes -= (inserted_bytes + 1) * victims_per_pass(module.max) / 2;
  }

  if (!module.has_text_file) appended_bytes_per_statement = 0;
  file_peak_bytes = module.has_text_file ? record_bytes : 0;
  if (appended_bytes_per_statement == 0) return;
  file_peak_bytes = TextFile::compaction_threshold_bytes(module.max, record_bytes / entries);
  compactions_per_statement = appended_bytes_per_statement / (file_peak_bytes - live_bytes);
}

}  // namespace pgstatsim::pgss
