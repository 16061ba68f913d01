#include "workloads/view_export.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "sim/errors.h"

namespace pgstatsim {
namespace {

/// A tree grows with its text, but long texts are mostly comments and literals.
constexpr double kTextBytesPerTree = 52;
constexpr double kLargestTree = 20;

/// Sums over the entries of one group.
struct Totals {
  double entries = 0;
  double calls = 0;
  double text_bytes = 0;
  double time_ms = 0;
  ExportedEntry example;
};

int log_bin(double value, double ratio) {
  return static_cast<int>(std::floor(std::log(value + 1e-6) / std::log(ratio)));
}

std::vector<Totals> bin_entries(const ViewExport& entries, std::uint32_t default_text_bytes) {
  std::map<std::tuple<int, int, int, bool, bool, bool>, Totals> bins;
  for (const ExportedEntry& entry : entries) {
    if (entry.calls == 0) continue;  // Planned, but never run to its end.
    const double bytes = entry.text_bytes.value_or(default_text_bytes);
    const double time_ms = entry.total_time_ms.value_or(0);
    Totals& totals =
        bins[{log_bin(entry.calls, 1.1), log_bin(bytes, 2), log_bin(time_ms / entry.calls, 4),
              entry.is_utility, entry.has_constants, entry.is_toplevel}];
    totals.entries += 1;
    totals.calls += entry.calls;
    totals.text_bytes += bytes;
    totals.time_ms += time_ms;
    totals.example = entry;
  }
  std::vector<Totals> result;
  result.reserve(bins.size());
  for (const auto& [bin, totals] : bins) result.push_back(totals);
  return result;
}

QueryGroup to_group(const Totals& totals) {
  const double text_bytes = totals.text_bytes / totals.entries;
  QueryGroup group{.keys = static_cast<std::uint64_t>(totals.entries),
                   .calls_per_transaction = totals.calls,
                   .text_bytes = static_cast<std::uint32_t>(std::lround(text_bytes)),
                   .command = totals.example.is_utility ? Command::kUtility : Command::kSelect,
                   .has_constants = totals.example.has_constants,
                   .is_nested = !totals.example.is_toplevel,
                   .tree_size = std::min(text_bytes / kTextBytesPerTree, kLargestTree)};
  if (totals.example.total_time_ms) {
    // The time of a nested statement is already part of its caller's.
    group.execute_ns = group.is_nested ? 0 : 1e6 * totals.time_ms / totals.calls;
  }
  return group;
}

/// Turns the groups with the fewest calls an entry into endless ones with `one_off_calls` in all.
void add_one_offs(std::vector<QueryGroup>& groups, double one_off_calls) {
  const auto calls_per_key = [](const QueryGroup& group) {
    return group.calls_per_transaction / static_cast<double>(group.keys);
  };
  const double fewest = calls_per_key(std::ranges::min(groups, {}, calls_per_key));
  std::vector<QueryGroup> one_offs;
  double rare_calls = 0;
  for (const QueryGroup& group : groups) {
    if (calls_per_key(group) > fewest) continue;
    one_offs.push_back(group);
    rare_calls += group.calls_per_transaction;
  }
  std::erase_if(groups, [&](const QueryGroup& group) { return calls_per_key(group) <= 1; });
  for (QueryGroup& group : one_offs) {
    group.keys = kEndlessKeys;
    group.calls_per_transaction *= one_off_calls / rare_calls;
    group.is_ad_hoc = true;
    groups.push_back(group);
  }
}

}  // namespace

Workload workload_from_export(const ViewExport& entries, double one_off_calls,
                              std::uint32_t default_text_bytes) {
  const auto was_sent = [](const ExportedEntry& entry) {
    return entry.is_toplevel && entry.calls > 0;
  };
  if (std::ranges::none_of(entries, was_sent)) {
    throw InputError("the export has no top-level statement with a call; export the whole view");
  }
  Workload workload;
  for (const Totals& totals : bin_entries(entries, default_text_bytes)) {
    workload.groups.push_back(to_group(totals));
  }
  if (one_off_calls > 0) add_one_offs(workload.groups, one_off_calls);
  double top_level_calls = 0;
  for (const QueryGroup& group : workload.groups) {
    if (!group.is_nested) top_level_calls += group.calls_per_transaction;
  }
  for (QueryGroup& group : workload.groups) group.calls_per_transaction /= top_level_calls;
  return workload;
}

}  // namespace pgstatsim
