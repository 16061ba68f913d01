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

/// So many rows fix a rate well. A guess at one counts as much as the number after it.
constexpr double kWellSeenRows = 30;
constexpr double kRowsOfThePrior = 4;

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

/// Long bursts push short ones out at the very next pass, so few rows show those. Where bursts
/// differ in length, the short ones are drawn towards the rate of the shortest that is well seen.
std::vector<double> insertions_by_calls(const ViewExport& bursts, const Stay& stay) {
  const std::vector<double> rows_with = count_rows(bursts);
  const auto stay_of = [&](std::size_t calls) { return stay.of(static_cast<double>(calls)); };
  const auto is_well_seen = [](double rows) { return rows >= kWellSeenRows; };
  const auto well_seen =
      static_cast<std::size_t>(std::ranges::find_if(rows_with, is_well_seen) - rows_with.begin());
  const bool is_uneven = std::ranges::count_if(rows_with, is_well_seen) > 1;
  std::vector<double> insertions(rows_with.size());
  for (std::size_t calls = 1; calls < rows_with.size(); ++calls) {
    double rows = rows_with[calls];
    double passes = stay_of(calls);
    if (is_uneven && calls < well_seen) {
      if (passes <= stay.shortest) passes = stay.since_pass;
      rows += kRowsOfThePrior;
      passes += kRowsOfThePrior * stay_of(well_seen) / rows_with[well_seen];
    }
    insertions[calls] = stay.window * rows / passes;
  }
  return insertions;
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
  const std::vector<double> insertions = insertions_by_calls(bursts, stay);
  return std::reduce(insertions.begin(), insertions.end());
}

ViewExport entries_for_bursts(const ViewExport& bursts, const Stay& stay) {
  if (bursts.empty()) return {};
  const std::vector<double> insertions = insertions_by_calls(bursts, stay);
  double later_calls = 0;
  for (std::size_t calls = 2; calls < insertions.size(); ++calls) {
    later_calls += static_cast<double>(calls - 1) * insertions[calls];
  }
  const double first_calls = std::reduce(insertions.begin(), insertions.end());
  ViewExport entries{entries_like(bursts, kEndlessKeys, first_calls)};
  if (later_calls > 0) entries.push_back(entries_like(bursts, kKeysOfLaterCalls, later_calls));
  return entries;
}

}  // namespace pgstatsim::inference
