#include "analysis/inference/selection.h"

#include <algorithm>
#include <functional>

namespace pgstatsim::inference {
namespace {

/// People write a LIMIT that is a multiple of the first, and one beyond the second is a multiple of
/// the third.
constexpr std::size_t kLimitMultiple = 5;
constexpr std::size_t kLongestShortLimit = 1000;
constexpr std::size_t kLongLimitMultiple = 500;

constexpr std::size_t kFewestRowsOfAServer = 10;

/// What people read on a screen, and paste.
constexpr std::size_t kMostRowsOfAGlance = 50;

/// A screen of rows with fewer calls than this is no server's work.
constexpr double kFewestCallsOfAServer = 1000;

/// A condition that leaves more rows only drops a few, such as those of monitoring.
constexpr std::size_t kMostRowsOfASearch = 100;

bool is_ranked(const ViewExport& entries) {
  const auto falls = [&](auto value) {
    return std::ranges::is_sorted(entries, std::greater{}, value) &&
           std::invoke(value, entries.front()) > std::invoke(value, entries.back());
  };
  const auto time_ms = [](const ExportedEntry& entry) { return entry.total_time_ms.value_or(0); };
  const auto mean_ms = [&](const ExportedEntry& entry) {
    return time_ms(entry) / std::max(entry.calls, 1.0);
  };
  return falls(&ExportedEntry::calls) ||
         (entries.front().total_time_ms && (falls(time_ms) || falls(mean_ms)));
}

}  // namespace

bool looks_like_a_selection(const ViewExport& entries, const ExportSigns& signs) {
  const std::size_t rows = entries.size();
  if (signs.reaches_its_limit || (signs.is_picked && rows <= kMostRowsOfASearch)) return true;

  // A server that has run for a while has at least some statement that was sent only once.
  const bool has_single_call = std::ranges::min(entries, {}, &ExportedEntry::calls).calls <= 1;
  const std::size_t multiple = rows > kLongestShortLimit ? kLongLimitMultiple : kLimitMultiple;
  const bool may_be_top_list =
      rows % multiple == 0 || (rows <= kMostRowsOfAGlance && !has_single_call);
  if (may_be_top_list && is_ranked(entries)) return true;

  // Just after a reset the whole view is that small. Without texts, the reset cannot show.
  const bool has_texts = std::ranges::any_of(entries, &ExportedEntry::has_text);
  if (signs.shows_its_start || (!has_texts && has_single_call)) return false;
  return rows < kFewestRowsOfAServer ||
         (rows <= kMostRowsOfAGlance && top_level_calls(entries) < kFewestCallsOfAServer);
}

}  // namespace pgstatsim::inference
