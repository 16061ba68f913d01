#include "analysis/inference/later_ids.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

namespace pgstatsim::inference {
namespace {

/// A name that was made up for one request may well be in a few rows. One in this many recurs.
constexpr double kRowsOfARecurringName = 8;

/// Ids with one row and with two tell how many are unseen, if there are so many of the second and
/// the first are not nearly all.
constexpr double kFewestPairs = 5;
constexpr double kMostSingleShare = 0.8;

constexpr double kMergedShareOfAFamily = 0.7;

using RowCounts = std::unordered_map<std::uint32_t, double>;

/// The place among kVersionsWithNewIds of the rules that `version` has, if they are any of those.
std::optional<std::size_t> era_of(int version) {
  const auto* const later = std::ranges::upper_bound(kVersionsWithNewIds, version);
  if (later == kVersionsWithNewIds.begin()) return std::nullopt;
  return later - kVersionsWithNewIds.begin() - 1;
}

/// A row whose new id is unknown keeps an entry to itself.
RowCounts rows_by_id(const ViewExport& seen, std::size_t era) {
  RowCounts rows;
  for (const ExportedEntry& row : seen) {
    if (row.later_ids[era] != 0) ++rows[row.later_ids[era]];
  }
  return rows;
}

double rows_with_id_of(const ExportedEntry& row, const RowCounts& rows, std::size_t era) {
  return row.later_ids[era] == 0 ? 1 : rows.at(row.later_ids[era]);
}

/// The rows of one kind, as a sample of what becomes of its unseen queries. Each counts inversely
/// to its calls, since those queries are rare.
struct Sample {
  std::map<std::uint32_t, double> weight_of_recurring_id;
  double weight = 0;
  double apart_weight = 0;  ///< Of the rows whose id is not known to recur.
  double apart_ids = 0;     ///< The same, with those that share an id counted once.
  double singles = 0;
  double pairs = 0;
  double inferred_calls = 0;

  void add(const ExportedEntry& row, std::uint32_t id, double rows) {
    const double own = 1 / row.calls;
    weight += own;
    singles += rows == 1 ? 1 : 0;
    pairs += rows == 2 ? 1 / rows : 0;
    if (rows >= (facts_of(row.family).is_endless_by_nature ? kRowsOfARecurringName : 2)) {
      weight_of_recurring_id[id] += own;
      return;
    }
    apart_weight += own;
    apart_ids += own / rows;
  }

  /// The keys of the part of `entry` that goes to no id that is known to recur.
  double apart_keys(const ExportedEntry& entry) const {
    const double thinned =
        entry.is_endless() ? entry.keys : std::ceil(entry.keys * apart_ids / weight);
    if (facts_of(entry.family).is_endless_by_nature || pairs < kFewestPairs ||
        apart_weight > kMostSingleShare * weight) {
      return thinned;
    }
    // Chao's estimate of the number of species, from those that were seen once and twice.
    const double ids = singles + (singles * singles / (2 * pairs));
    return std::min(thinned, std::ceil(ids * entry.keys * entry.calls / inferred_calls));
  }
};

class Rekeying {
 public:
  Rekeying(const ViewExport& completed, const ViewExport& seen, std::size_t era) : era_(era) {
    const RowCounts rows = rows_by_id(seen, era);
    for (const ExportedEntry& row : seen) {
      if (row.calls == 0) continue;
      samples_[row.kind()].add(row, row.later_ids[era], rows_with_id_of(row, rows, era));
    }
    for (const ExportedEntry& entry : completed) {
      if (entry.is_inferred) samples_.at(entry.kind()).inferred_calls += entry.keys * entry.calls;
    }
    for (const ExportedEntry& entry : completed) {
      if (entry.is_inferred) {
        add_inferred(entry);
      } else if (entry.later_ids[era] == 0) {
        entries_.push_back(entry);
      } else if (entry.calls > 0) {
        add_to_id(entry.later_ids[era_], entry);
      }
    }
  }

  ViewExport take() && { return std::move(entries_); }

 private:
  void add_to_id(std::uint32_t id, const ExportedEntry& entry) {
    const auto [place, is_new] = place_of_id_.try_emplace(id, entries_.size());
    if (is_new) entries_.push_back({.keys = 0});
    ExportedEntry& merged = entries_[place->second];
    absorb(merged, entry);
    merged = with_calls(merged, 1, merged.keys * merged.calls);
  }

  void add_inferred(const ExportedEntry& entry) {
    const Sample& sample = samples_.at(entry.kind());
    const double calls_per_weight = entry.keys * entry.calls / sample.weight;
    for (const auto& [id, weight] : sample.weight_of_recurring_id) {
      add_to_id(id, with_calls(entry, 1, calls_per_weight * weight));
    }
    if (sample.apart_weight == 0) return;
    const double keys = sample.apart_keys(entry);
    // Of the calls that now share an id that never comes back, all but the first are hits.
    const double own_weight = keys >= kEndlessKeys ? sample.apart_ids : sample.apart_weight;
    entries_.push_back(with_calls(entry, keys, calls_per_weight * own_weight));
    if (own_weight < sample.apart_weight) {
      entries_.push_back(with_calls(entry, kRowsOfARecurringName,
                                    calls_per_weight * (sample.apart_weight - own_weight)));
    }
  }

  std::size_t era_;
  std::map<decltype(ExportedEntry{}.kind()), Sample> samples_;
  std::unordered_map<std::uint32_t, std::size_t> place_of_id_;
  ViewExport entries_;
};

}  // namespace

ViewExport with_later_ids(const ViewExport& completed, const ViewExport& seen, int export_version,
                          int version) {
  const std::optional<std::size_t> era = era_of(version);
  if (!era || era <= era_of(export_version)) return completed;
  return Rekeying(completed, seen, *era).take();
}

double share_still_apart(const ViewExport& entries) {
  double calls = 0;
  for (const ExportedEntry& entry : entries) {
    if (entry.is_inferred && entry.keys > kRowsOfARecurringName) calls += entry.keys * entry.calls;
  }
  return calls / top_level_calls(entries);
}

std::optional<int> version_that_merges(const ViewExport& seen, Family family) {
  ViewExport own;
  std::ranges::copy_if(seen, std::back_inserter(own),
                       [family](const ExportedEntry& row) { return row.family == family; });
  for (std::size_t era = 0; era < kVersionsWithNewIds.size() && !own.empty(); ++era) {
    const RowCounts rows = rows_by_id(own, era);
    const auto merged = std::ranges::count_if(
        own, [&](const ExportedEntry& row) { return rows_with_id_of(row, rows, era) > 1; });
    if (static_cast<double>(merged) >= kMergedShareOfAFamily * static_cast<double>(own.size())) {
      return kVersionsWithNewIds[era];
    }
  }
  return std::nullopt;
}

}  // namespace pgstatsim::inference
