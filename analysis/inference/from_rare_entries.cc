#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/inference/bursts.h"
#include "analysis/inference/rate_mixture.h"
#include "analysis/inference/unseen.h"
#include "base/roots.h"
#include "models/features/stat_statements/table/entry_table.h"

namespace pgstatsim::inference {
namespace {

/// Filling the empty table takes about as long as this many passes.
constexpr double kFillingPasses = 12;

constexpr double kFewestCohorts = 1.5;

/// The search for a one-off's life ends once a step moves it by less than its own sampling error.
constexpr int kMostLifeSteps = 4;
constexpr double kSettledLifeShare = 0.01;

constexpr std::size_t kFewestRowsToInfer = 8;

/// An entry comes halfway between two passes on average, and the next may take it.
constexpr double kShortestLifePasses = 0.5;

/// With fewer newcomers than this share of a pass, their number says little of the time since it.
constexpr double kLeastKnownPhase = 0.1;

/// A usage of 51 takes this many passes to sink to that of a one-off.
constexpr double kLongestHeadStartPasses = 330;

/// Queries that are inserted at most of their calls look like those that were called once.
constexpr double kMostlyInserted = 0.5;

constexpr double kMostlyFrequent = 0.5;

/// Queries below this rate are at risk of eviction. Their number may be off by the factor after it.
constexpr double kRareCallsPerPass = 0.25;
constexpr double kMostWidening = 2;

/// The rows of one kind.
struct Stratum {
  ViewExport rows;
  ViewExport bursts;
};

std::vector<Stratum> strata_of(const ViewExport& seen) {
  std::map<decltype(seen[0].kind()), Stratum> by_kind;
  for (const ExportedEntry& row : seen) {
    if (row.calls > 0) by_kind[row.kind()].rows.push_back(row);
  }
  std::vector<Stratum> strata;
  for (auto& [kind, stratum] : by_kind) {
    stratum.bursts = take_bursts(stratum.rows);
    strata.push_back(std::move(stratum));
  }
  return strata;
}

/// Of ids that were perhaps used only once, or in one burst.
double passing_rows(const std::vector<Stratum>& strata) {
  double rows = 0;
  for (const Stratum& stratum : strata) {
    rows += static_cast<double>(stratum.bursts.size());
    rows += static_cast<double>(std::ranges::count_if(stratum.rows, [](const ExportedEntry& row) {
      return row.calls <= (is_endless_by_nature(row) ? kLongestBurst : 1);
    }));
  }
  return rows;
}

/// The last item counts the frequent rows.
std::vector<double> rows_by_bin(const Survival& survival, const ViewExport& rows) {
  std::vector<double> counts(survival.bins() + 1);
  for (const ExportedEntry& row : rows) ++counts[survival.bin_of(row.calls)];
  return counts;
}

/// The shorter an entry's stay, the more insertions each row with few calls stands for.
/// Corrects `stay`, and `survival` with it.
void find_stay(const std::vector<Stratum>& strata, double evicted, Stay& stay, Survival& survival) {
  for (int step = 0; step < kMostLifeSteps; ++step) {
    const double life = survival.life_passes();
    double of_rare_rows = 0;
    double rows_counted = 0;
    for (const Stratum& stratum : strata) {
      const std::vector<double> rows = rows_by_bin(survival, stratum.rows);
      of_rare_rows += implied_insertions(survival, rows);
      // The frequent rows were inserted once, and never evicted.
      rows_counted +=
          static_cast<double>(stratum.rows.size() + stratum.bursts.size()) - rows.back();
    }
    const auto too_few_evicted = [&](double one_off) {
      stay.one_off = one_off;
      double insertions = of_rare_rows * life / stay.of(1);
      for (const Stratum& stratum : strata) insertions += burst_insertions(stratum.bursts, stay);
      return 1 - (insertions / (evicted + rows_counted));
    };
    stay.one_off = find_root(too_few_evicted, -kLongestHeadStartPasses, stay.window, 1e-3);
    if (std::abs(stay.of(1) - life) < kSettledLifeShare * life) return;
    survival = Survival(stay.window, stay.of(1));
  }
}

/// Names that are made up as they go may come in bursts of any length, which leave no cliff. They
/// show in counts that no recurring queries would give. Returns whether there were any.
bool take_uneven_bursts(std::vector<Stratum>& strata, const Survival& survival) {
  bool found = false;
  for (Stratum& stratum : strata) {
    if (stratum.rows.empty() || !is_endless_by_nature(stratum.rows.front()) ||
        could_recur(survival, rows_by_bin(survival, stratum.rows))) {
      continue;
    }
    const auto bursts = std::ranges::stable_partition(
        stratum.rows, [](const ExportedEntry& row) { return row.calls > kLongestBurst; });
    stratum.bursts.insert(stratum.bursts.end(), bursts.begin(), bursts.end());
    found = found || !bursts.empty();
    stratum.rows.erase(bursts.begin(), bursts.end());
  }
  return found;
}

double mean_calls_of_top_bin(const Survival& survival, const ViewExport& rows) {
  const std::size_t top = survival.bin_of(std::ranges::max(rows, {}, &ExportedEntry::calls).calls);
  double calls = 0;
  double count = 0;
  for (const ExportedEntry& row : rows) {
    if (survival.bin_of(row.calls) != top) continue;
    calls += row.calls;
    ++count;
  }
  return calls / count;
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
  const bool is_one_statement =
      rare.front().skeleton != 0 && std::ranges::all_of(rare, [&](const ExportedEntry& row) {
        return row.skeleton == rare.front().skeleton;
      });
  const Mixture mixture = likely_mixture(survival, rows_by_bin(survival, rare), is_one_statement);
  const double top_calls = mean_calls_of_top_bin(survival, rare);
  for (std::size_t index = 0; const Survival::Rate& rate : survival.rates()) {
    double calls = mixture.calls[index++] * (1 - rate.frequent_share);
    const bool is_endless = rate.calls_per_key == 0;
    const double keys = is_endless ? kEndlessKeys : std::round(calls / rate.calls_per_key);
    if (calls < 1 || keys < 1) continue;
    // Of a rate beyond the bins, only the keys that fell short of it are meant here.
    if (rate.frequent_share > kMostlyFrequent) calls = std::min(calls, keys * top_calls);
    const bool resembles_once =
        again.empty() || (rate.insertions > kMostlyInserted && !once.empty());
    completed.entries.push_back(entries_like(resembles_once ? once : again, keys, calls));
  }
  completed.endless_calls_low +=
      is_endless_by_nature(rare.front()) ? mixture.calls.back() : mixture.endless_calls_low;
  completed.endless_calls_high += mixture.endless_calls_high;
}

/// A finite set that is taken a little too small misses far too rarely. So the rare queries are
/// spread over more keys, if the table would otherwise have evicted less often than it did.
void widen_to_count(ViewExport& entries, double evicted, double window, int max) {
  const auto widened = [&](double factor) {
    ViewExport wider = entries;
    for (ExportedEntry& entry : wider) {
      if (!entry.is_inferred || entry.is_endless() || entry.calls > kRareCallsPerPass * window)
        continue;
      entry = with_calls(entry, std::round(factor * entry.keys), entry.keys * entry.calls);
    }
    return wider;
  };
  if (insertions_of(entries, max) >= evicted) return;
  const auto excess = [&](double factor) {
    return (insertions_of(widened(factor), max) / evicted) - 1;
  };
  entries = widened(find_root(excess, 1, kMostWidening, 1e-2));
}

}  // namespace

bool has_rare_entries(const ViewExport& seen, int max) {
  return passing_rows(strata_of(seen)) >= kFewestCohorts * pgss::victims_per_pass(max);
}

Completed from_rare_entries(const ViewExport& seen, const InfoExport& info, int max) {
  std::vector<Stratum> strata = strata_of(seen);
  const double victims = pgss::victims_per_pass(max);
  const double window = info.deallocs + kFillingPasses;
  // Between two snapshots, the new rows have taken the place of entries from before.
  const auto called = static_cast<double>(seen.size()) -
                      static_cast<double>(std::ranges::count(seen, 0, &ExportedEntry::calls));
  const double evicted =
      std::max((info.deallocs * victims) - (called - info.kept_entries.value_or(called)), 1.0);
  const double phase = (static_cast<double>(seen.size()) - (max - victims)) / victims;
  Stay stay{.one_off = passing_rows(strata) / victims,
            .since_pass = std::max(phase, 0.0),
            .shortest = phase >= kLeastKnownPhase ? phase : kShortestLifePasses,
            .window = window};
  Survival survival(window, stay.of(1));
  find_stay(strata, evicted, stay, survival);
  if (take_uneven_bursts(strata, survival)) find_stay(strata, evicted, stay, survival);
  Completed completed;
  for (const Stratum& stratum : strata) {
    complete(stratum, survival, completed);
    std::ranges::copy(entries_for_bursts(stratum.bursts, stay),
                      std::back_inserter(completed.entries));
    const double insertions = burst_insertions(stratum.bursts, stay);
    completed.endless_calls_low += insertions;
    completed.endless_calls_high += insertions;
  }
  widen_to_count(completed.entries, evicted, window, max);
  return completed;
}

}  // namespace pgstatsim::inference
