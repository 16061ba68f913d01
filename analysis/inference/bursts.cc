#include "analysis/inference/bursts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/features/stat_statements/table/entry_table.h"

namespace pgstatsim::inference {
namespace {

/// At a cliff the rows fall this many times below the fewest that recurring queries would give,
/// which are taken to be at least the rows that chance alone may give.
constexpr double kCliffFactor = 4;
constexpr double kChanceRows = 2.5;

/// With more rows than this share beyond the cliff, recurring queries lie before it too.
constexpr double kStrayShare = 0.03;

/// The later calls of all bursts go to so many keys: they are hits, and meet at no one entry.
constexpr double kKeysOfLaterCalls = 8;

/// By calls, up to one more than the longest burst.
std::vector<double> count_rows(const ViewExport& rows) {
  std::vector<double> rows_with(kLongestBurst + 2);
  for (const ExportedEntry& row : rows) {
    if (row.calls <= kLongestBurst + 1) ++rows_with[static_cast<std::size_t>(row.calls)];
  }
  return rows_with;
}

/// In any mixture of Poisson counts, k! times the rows with k calls is convex in its logarithm.
bool is_cliff(const std::vector<double>& rows_with, std::size_t calls) {
  const double ratio = std::min(rows_with[calls] / std::max(rows_with[calls - 1], 1.0), 1.0);
  const double fewest_next =
      rows_with[calls] * ratio * static_cast<double>(calls) / static_cast<double>(calls + 1);
  return fewest_next >= kCliffFactor * std::max(rows_with[calls + 1], kChanceRows);
}

}  // namespace

ViewExport take_bursts(ViewExport& rows) {
  const std::vector<double> rows_with = count_rows(rows);
  std::size_t cliff = kLongestBurst;
  while (cliff > 1 && !is_cliff(rows_with, cliff)) --cliff;
  if (cliff == 1) return {};

  const auto beyond = rows_with.begin() + static_cast<std::ptrdiff_t>(cliff) + 1;
  const auto twice_as_far = beyond + std::min(rows_with.end() - beyond, beyond - rows_with.begin());
  const bool is_alone =
      std::reduce(beyond, twice_as_far) <= kStrayShare * std::reduce(rows_with.begin(), beyond);
  double recurring_at_cliff = is_alone ? 0 : std::sqrt(rows_with[cliff - 1] * rows_with[cliff + 1]);
  ViewExport bursts;
  ViewExport others;
  for (const ExportedEntry& row : rows) {
    const auto calls = static_cast<std::size_t>(row.calls);
    const bool is_burst = calls == cliff ? --recurring_at_cliff < 0 : is_alone && calls < cliff;
    (is_burst ? bursts : others).push_back(row);
  }
  rows = std::move(others);
  return bursts;
}

double Stay::of(double calls) const {
  // An entry's usage is one more than its calls, and sinks by a fixed share at each pass.
  const double longer = std::log((calls + 1) / 2) / -std::log(pgss::kUsageKeptPerPass);
  return std::min(std::max(one_off + longer, shortest), window);
}

double burst_insertions(const ViewExport& bursts, const Stay& stay) {
  double insertions = 0;
  for (const ExportedEntry& row : bursts) insertions += stay.window / stay.of(row.calls);
  return insertions;
}

ViewExport entries_for_bursts(const ViewExport& bursts, const Stay& stay) {
  if (bursts.empty()) return {};
  double later_calls = 0;
  for (const ExportedEntry& row : bursts) {
    later_calls += (row.calls - 1) * stay.window / stay.of(row.calls);
  }
  ViewExport entries{entries_like(bursts, kEndlessKeys, burst_insertions(bursts, stay))};
  if (later_calls > 0) entries.push_back(entries_like(bursts, kKeysOfLaterCalls, later_calls));
  return entries;
}

}  // namespace pgstatsim::inference
