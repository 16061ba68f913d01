#include "analysis/planning/time_shares.h"

#include <algorithm>

#include "models/features/stat_statements/module/accounts.h"

namespace pgstatsim::planning {

std::vector<TimeShare> time_shares(const Prediction& prediction, Whole whole) {
  double total_us = 0;
  for (const auto& [cause, time_us] : prediction.time_us) total_us += time_us;
  const auto share = [&](double loss_points, double time_us) {
    return whole == Whole::kThroughputAtFullLoad ? loss_points : 100 * time_us / total_us;
  };
  const auto named = [&](std::string_view cause) {
    const std::string name(cause);
    return share(prediction.loss_points.at(name), prediction.time_us.at(name));
  };
  const auto pct = [&](const Cause& cause) { return named(cause.name); };
  const auto at_table = std::ranges::find_if(prediction.waits, [](const Wait& wait) {
    return wait.cause == causes::kLwLockWaits.name && wait.resource == pgss::kTableLock.name;
  });

  // A compaction stops everybody. All other waits for the table's lock are behind insertions.
  const double table_waits_pct =
      at_table == prediction.waits.end() ? 0 : share(at_table->loss_points, at_table->time_us);
  const double waits_in_compactions = std::min(
      table_waits_pct, pct(pgss::kCompaction) * (figure_of(prediction, figures::kVcpus) - 1));
  return {{.cause = "eviction",
           .pct = pct(pgss::kInsertions) + pct(pgss::kTextWrites) + pct(pgss::kEviction) +
                  table_waits_pct - waits_in_compactions},
          {.cause = "compaction", .pct = pct(pgss::kCompaction) + waits_in_compactions},
          {.cause = "readers", .pct = pct(pgss::kReaders)},
          {.cause = "hot_entry",
           .pct = pct(causes::kSpinning) + pct(causes::kLwLockWaits) - table_waits_pct},
          {.cause = "bookkeeping",
           .pct = named("jumbling") + pct(causes::kClocks) + pct(pgss::kHits) +
                  pct(causes::kCacheMisses),
           .clocks_pct = pct(causes::kClocks)}};
}

}  // namespace pgstatsim::planning
