#include "workloads/view_export.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "pgstatsim/input_error.h"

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
  return static_cast<int>(std::floor(std::log(value + 1e-30) / std::log(ratio)));
}

std::vector<Totals> bin_entries(const ViewExport& entries, std::uint32_t default_text_bytes) {
  std::map<std::tuple<int, int, int, bool, bool, bool, Family>, Totals> bins;
  for (const ExportedEntry& entry : entries) {
    if (entry.calls == 0) continue;  // Planned, but never run to its end.
    const double bytes = entry.text_bytes.value_or(default_text_bytes);
    const double time_ms = entry.total_time_ms.value_or(0);
    Totals& totals =
        bins[{log_bin(entry.calls, 1.1), log_bin(bytes, 2), log_bin(time_ms / entry.calls, 4),
              entry.is_utility, entry.has_constants, entry.is_toplevel, entry.family}];
    totals.entries += entry.keys;
    totals.calls += entry.keys * entry.calls;
    totals.text_bytes += entry.keys * bytes;
    totals.time_ms += entry.keys * time_ms;
    totals.example = entry;
  }
  std::vector<Totals> result;
  result.reserve(bins.size());
  for (const auto& [bin, totals] : bins) result.push_back(totals);
  return result;
}

QueryGroup to_group(const Totals& totals) {
  const double text_bytes = totals.text_bytes / totals.entries;
  QueryGroup group{.keys = std::min(static_cast<std::uint64_t>(totals.entries), kEndlessKeys),
                   .calls_per_transaction = totals.calls,
                   .text_bytes = static_cast<std::uint32_t>(std::lround(text_bytes)),
                   .command = totals.example.is_utility ? Command::kUtility : Command::kSelect,
                   .has_constants = totals.example.has_constants,
                   .is_ad_hoc = totals.example.is_endless(),
                   .is_nested = !totals.example.is_toplevel,
                   .tree_size = std::min(text_bytes / kTextBytesPerTree, kLargestTree),
                   .family = totals.example.family};
  if (totals.example.total_time_ms) {
    // The time of a nested statement is already part of its caller's.
    group.execute_ns = group.is_nested ? 0 : 1e6 * totals.time_ms / totals.calls;
  }
  return group;
}

}  // namespace

ExportedEntry entries_like(const ViewExport& examples, double keys, double all_calls) {
  Totals totals;
  std::map<std::tuple<Family, bool, bool, bool>, int> rows_of_kind;
  int most_rows = 0;
  for (const ExportedEntry& example : examples) {
    totals.calls += example.calls;
    totals.text_bytes += example.text_bytes.value_or(0);
    totals.time_ms += example.total_time_ms.value_or(0);
    const int rows = ++rows_of_kind[{example.family, example.is_utility, example.has_constants,
                                     example.is_toplevel}];
    if (rows > most_rows) totals.example = example;
    most_rows = std::max(most_rows, rows);
  }
  ExportedEntry entry = totals.example;
  entry.keys = keys;
  entry.calls = all_calls / keys;
  if (entry.total_time_ms) entry.total_time_ms = entry.calls * totals.time_ms / totals.calls;
  if (entry.text_bytes) {
    entry.text_bytes = std::lround(totals.text_bytes / static_cast<double>(examples.size()));
  }
  return entry;
}

double top_level_calls(const ViewExport& entries) {
  double calls = 0;
  for (const ExportedEntry& entry : entries)
    calls += entry.is_toplevel ? entry.keys * entry.calls : 0;
  return calls;
}

Workload workload_from_export(const ViewExport& entries, std::uint32_t default_text_bytes) {
  const double sent_calls = top_level_calls(entries);
  if (sent_calls == 0) {
    throw InputError("the export has no top-level statement with a call; export the whole view");
  }
  Workload workload;
  for (const Totals& totals : bin_entries(entries, default_text_bytes)) {
    workload.groups.emplace_back(to_group(totals)).calls_per_transaction /= sent_calls;
  }
  return workload;
}

void rewrite_family(Workload& workload, Family family, const ViewExport& seen) {
  std::set<std::uint32_t> skeletons;
  double rows = 0;
  for (const ExportedEntry& entry : seen) {
    if (entry.family != family) continue;
    skeletons.insert(entry.skeleton);
    ++rows;
  }
  for (QueryGroup& group : workload.groups) {
    if (group.family != family) continue;
    const double share = static_cast<double>(skeletons.size()) / rows;
    const auto fewer =
        static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(group.keys)));
    group.keys = std::min<std::uint64_t>(fewer, skeletons.size());
    group.is_ad_hoc = false;
  }
}

}  // namespace pgstatsim
