#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "analysis/inference/rate_mixture.h"
#include "analysis/inference/unseen.h"
#include "models/features/stat_statements/table/entry_table.h"

namespace pgstatsim::inference {
namespace {

/// Filling the empty table takes about as long as this many passes.
constexpr double kFillingPasses = 12;

constexpr double kFewestCohorts = 1.5;
constexpr int kLifeSteps = 4;
constexpr std::size_t kFewestRowsToInfer = 8;
constexpr int kLongestBurst = 50;

/// Recurring queries give counts that fall smoothly. So a spike is this many times its neighbours,
/// which are taken to be at least the rows that chance alone may give.
constexpr double kSpikeFactor = 4;
constexpr double kChanceRows = 5;

/// An entry comes halfway between two passes on average, and the next may take it.
constexpr double kShortestLifePasses = 0.5;

/// Queries that are inserted at most of their calls look like those that were called once.
constexpr double kMostlyInserted = 0.5;

/// The rows of one family that are treated alike.
struct Stratum {
  ViewExport rows;
  double calls_per_burst = 1;
};

/// One-off queries may each run a fixed few times, as those on a temporary table do. That shows as
/// a spike in the counts, and such rows are then taken as called once.
void fold_bursts(Stratum& stratum) {
  std::vector<double> rows_with(kLongestBurst + 2);
  for (const ExportedEntry& row : stratum.rows) {
    if (row.calls <= kLongestBurst + 1) ++rows_with[static_cast<std::size_t>(row.calls)];
  }
  const auto spike = std::max_element(rows_with.begin() + 1, rows_with.end() - 1);
  const auto burst = static_cast<double>(spike - rows_with.begin());
  if (burst == 1 || *spike < kSpikeFactor * std::max({spike[-1], spike[1], kChanceRows})) return;
  stratum.calls_per_burst = ((burst * *spike) + rows_with[1]) / (*spike + rows_with[1]);
  for (ExportedEntry& row : stratum.rows) {
    if (row.calls != burst) continue;
    row.calls = 1;
    if (row.total_time_ms) *row.total_time_ms /= burst;
  }
}

std::vector<Stratum> strata_of(const ViewExport& seen) {
  std::map<std::tuple<Family, bool, bool>, Stratum> by_kind;
  for (const ExportedEntry& row : seen) {
    if (row.calls > 0) by_kind[{row.family, row.is_utility, row.is_toplevel}].rows.push_back(row);
  }
  std::vector<Stratum> strata;
  for (auto& [kind, stratum] : by_kind) {
    fold_bursts(stratum);
    strata.push_back(std::move(stratum));
  }
  return strata;
}

double single_calls(const std::vector<Stratum>& strata) {
  double rows = 0;
  for (const Stratum& stratum : strata) {
    rows += static_cast<double>(std::ranges::count(stratum.rows, 1, &ExportedEntry::calls));
  }
  return rows;
}

/// The last item counts the frequent rows.
std::vector<double> rows_by_bin(const Survival& survival, const ViewExport& rows) {
  std::vector<double> counts(survival.bins() + 1);
  for (const ExportedEntry& row : rows) ++counts[survival.bin_of(row.calls)];
  return counts;
}

/// The shorter an entry's life, the more insertions each row with few calls stands for.
Survival survival_for(const std::vector<Stratum>& strata, double window, double evicted,
                      double first_life) {
  double life = first_life;
  for (int step = 0; step < kLifeSteps; ++step) {
    const Survival survival(window, life);
    double implied = 0;
    double rows_seen = 0;
    for (const Stratum& stratum : strata) {
      const std::vector<double> rows = rows_by_bin(survival, stratum.rows);
      implied += implied_insertions(survival, rows);
      // Those of the frequent rows that the mixture has not counted were inserted once.
      implied += rows.back();
      rows_seen += static_cast<double>(stratum.rows.size());
    }
    // Whatever the life, each row was inserted once.
    life = std::clamp(life * std::max(implied - rows_seen, 1.0) / evicted, kShortestLifePasses,
                      window);
  }
  return {window, life};
}

void complete(const Stratum& stratum, const Survival& survival, Completed& completed) {
  ViewExport rare;
  for (const ExportedEntry& row : stratum.rows) {
    (survival.bin_of(row.calls) < survival.bins() ? rare : completed.entries).push_back(row);
  }
  if (rare.size() < kFewestRowsToInfer) {
    completed.entries.insert(completed.entries.end(), rare.begin(), rare.end());
    return;
  }

  ViewExport once;
  ViewExport again;
  for (const ExportedEntry& row : rare) (row.calls == 1 ? once : again).push_back(row);
  const Mixture mixture = likely_mixture(survival, rows_by_bin(survival, rare));
  for (std::size_t index = 0; const Survival::Rate& rate : survival.rates()) {
    const double calls = mixture.calls[index++] * (1 - rate.frequent_share);
    const bool is_endless = rate.calls_per_key == 0;
    const double keys = is_endless ? kEndlessKeys : std::round(calls / rate.calls_per_key);
    if (calls < 1 || keys < 1) continue;
    const bool resembles_once =
        again.empty() || (rate.insertions > kMostlyInserted && !once.empty());
    completed.entries.push_back(entries_like(resembles_once ? once : again, keys, calls));
    if (is_endless && stratum.calls_per_burst > 1) {
      completed.entries.push_back(
          entries_like(once, kFewestRowsToInfer, (stratum.calls_per_burst - 1) * calls));
    }
  }
  completed.endless_calls_low +=
      is_endless_by_nature(rare.front()) ? mixture.calls.back() : mixture.endless_calls_low;
  completed.endless_calls_high += mixture.endless_calls_high;
}

}  // namespace

bool has_rare_entries(const ViewExport& seen, int max) {
  return single_calls(strata_of(seen)) >= kFewestCohorts * pgss::victims_per_pass(max);
}

Completed from_rare_entries(const ViewExport& seen, const InfoExport& info, int max) {
  const std::vector<Stratum> strata = strata_of(seen);
  const double victims = pgss::victims_per_pass(max);
  const double window = info.deallocs + kFillingPasses;
  // Between two snapshots, the new rows have taken the place of entries from before.
  const auto called = static_cast<double>(seen.size()) -
                      static_cast<double>(std::ranges::count(seen, 0, &ExportedEntry::calls));
  const double evicted =
      std::max((info.deallocs * victims) - (called - info.kept_entries.value_or(called)), 1.0);
  const Survival survival =
      survival_for(strata, window, evicted, std::min(single_calls(strata) / victims, window));
  Completed completed;
  for (const Stratum& stratum : strata) complete(stratum, survival, completed);
  return completed;
}

}  // namespace pgstatsim::inference
