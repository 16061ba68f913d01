#include "analysis/planning/time_shares.h"

#include <algorithm>

#include "models/features/list.h"
#include "models/features/stat_statements/module/accounts.h"
#include "models/features/stat_statements/report/figures.h"

namespace pgstatsim::planning {

namespace {

auto share_of(const Prediction& prediction, Whole whole) {
  double total_us = 0;
  for (const auto& [cause, time_us] : prediction.time_us) total_us += time_us;
  return [whole, total_us](double loss_points, double time_us) {
    return whole == Whole::kThroughputAtFullLoad ? loss_points : 100 * time_us / total_us;
  };
}

/// How many statements wait, on average, while a compaction lasts.
double waiters_in_a_compaction(const Prediction& prediction, Whole whole) {
  const auto figure = [&](const Figure& which) { return figure_of(prediction, which); };
  if (whole == Whole::kThroughputAtFullLoad) return figure(figures::kVcpus) - 1;
  const double others = figure(figures::kConnections) - 1;
  const double spare_share = 1 - (figure(figures::kTps) / figure(figures::kCapacityTps));
  if (spare_share <= 0) return others;
  // The load keeps arriving, and only the spare capacity works the backlog off.
  const double arrivals = figure(figures::kTps) * figure(figures::kCompactionPauseMs) / 1e3;
  return std::min(others, arrivals / 2 / spare_share);
}

}  // namespace

BillLine bill_line(const Prediction& prediction, std::string_view feature) {
  const auto found = std::ranges::find(prediction.bill, feature, &BillLine::feature);
  return found == prediction.bill.end() ? BillLine{} : *found;
}

double pct_of(const BillLine& line, const Prediction& prediction, Whole whole) {
  return share_of(prediction, whole)(line.loss_points, line.time_us);
}

std::vector<TimeShare> time_shares(const Prediction& prediction, Whole whole) {
  const auto share = share_of(prediction, whole);
  const auto named = [&](std::string_view cause) {
    const std::string name(cause);
    return share(prediction.loss_points.at(name), prediction.time_us.at(name));
  };
  const auto pct = [&](const Cause& cause) { return named(cause.name); };
  const auto waits_pct = [&](const Cause& cause, const Resource& resource) {
    const auto found = std::ranges::find_if(prediction.waits, [&](const Wait& wait) {
      return wait.cause == cause.name && wait.resource == resource.name;
    });
    return found == prediction.waits.end() ? 0 : share(found->loss_points, found->time_us);
  };
  double lock_waits_pct = 0;
  for (const Resource* lock :
       std::ranges::find(feature_records(), pgss::kName, &FeatureRecord::title)->resources) {
    lock_waits_pct += waits_pct(causes::kSpinning, *lock) + waits_pct(causes::kLwLockWaits, *lock);
  }

  // A compaction stops everybody. All other waits for the table's lock are behind insertions.
  const double table_waits_pct = waits_pct(causes::kLwLockWaits, pgss::kTableLock);
  const double waits_in_compactions = std::min(
      table_waits_pct, pct(pgss::kCompaction) * waiters_in_a_compaction(prediction, whole));
  return {{.cause = "eviction",
           .pct = pct(pgss::kInsertions) + pct(pgss::kTextWrites) + pct(pgss::kEviction) +
                  table_waits_pct - waits_in_compactions},
          {.cause = "compaction", .pct = pct(pgss::kCompaction) + waits_in_compactions},
          {.cause = "readers", .pct = pct(pgss::kReaders)},
          {.cause = "hot_entry", .pct = lock_waits_pct - table_waits_pct},
          {.cause = "bookkeeping",
           .pct = named("jumbling") + pct(causes::kClocks) + pct(pgss::kHits) +
                  pct(causes::kCacheMisses),
           .clocks_pct = pct(causes::kClocks)}};
}

}  // namespace pgstatsim::planning
