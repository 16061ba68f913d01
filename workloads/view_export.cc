#include "workloads/view_export.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "pgstatsim/input_error.h"

namespace pgstatsim {
namespace {

int log_bin(double value, double ratio) {
  return static_cast<int>(std::floor(std::log(value + 1e-30) / std::log(ratio)));
}

/// Entries that share a group. Its text has the mean length over keys, since the table holds keys.
struct Bin {
  ExportedEntry sum{.keys = 0};
  double text_bytes = 0;
};

std::vector<Bin> bin_entries(const ViewExport& entries, std::uint32_t default_text_bytes) {
  std::map<std::tuple<int, int, int, Command, bool, bool, decltype(entries[0].kind())>, Bin> bins;
  for (const ExportedEntry& entry : entries) {
    if (entry.calls == 0) continue;  // Planned, but never run to its end.
    const double bytes = entry.text_bytes.value_or(default_text_bytes);
    const double time_ms = entry.total_time_ms.value_or(0);
    Bin& bin =
        bins[{log_bin(entry.calls, 1.1), log_bin(bytes, 2), log_bin(time_ms / entry.calls, 4),
              entry.command, entry.has_constants, entry.is_prepared, entry.kind()}];
    absorb(bin.sum, entry);
    bin.text_bytes += entry.keys * bytes;
  }
  std::vector<Bin> result;
  result.reserve(bins.size());
  for (const auto& [key, bin] : bins) result.push_back(bin);
  return result;
}

QueryGroup to_group(const Bin& bin) {
  const ExportedEntry& sum = bin.sum;
  QueryGroup group{.keys = std::min(static_cast<std::uint64_t>(sum.keys), kEndlessKeys),
                   .calls_per_transaction = sum.keys * sum.calls,
                   .text_bytes = static_cast<std::uint32_t>(std::lround(bin.text_bytes / sum.keys)),
                   .command = sum.command,
                   .has_constants = sum.has_constants,
                   .noted_from_version = sum.noted_from_version,
                   .is_ad_hoc = sum.is_endless(),
                   .is_prepared = sum.is_prepared && !sum.is_endless(),
                   .is_nested = !sum.is_toplevel,
                   .shape = sum.shape,
                   .wait_shares = sum.wait_shares,
                   .family = sum.family,
                   .execution = sum.execution};
  if (sum.total_time_ms) {
    // The time of a nested statement is already part of its caller's.
    group.execute_ns = group.is_nested ? 0 : 1e6 * *sum.total_time_ms / sum.calls;
  }
  if (sum.plan_ns > 0 && !group.is_nested) group.plan_ns = sum.plan_ns;
  return group;
}

}  // namespace

void absorb(ExportedEntry& sum, const ExportedEntry& other) {
  if (sum.keys * sum.calls == 0) {
    sum = other;
    return;
  }
  const double keys = sum.keys + other.keys;
  const double calls = (sum.keys * sum.calls) + (other.keys * other.calls);
  const double share = other.keys * other.calls / calls;
  sum.shape.blend(other.shape, share);
  sum.hidden_lists = std::lerp(sum.hidden_lists, other.hidden_lists, share);
  sum.execution.blend(other.execution, share);
  sum.plan_ns = std::lerp(sum.plan_ns, other.plan_ns, share);
  if (sum.total_time_ms && other.total_time_ms) {
    const double other_ms = other.keys * *other.total_time_ms;
    const double time_ms = (sum.keys * *sum.total_time_ms) + other_ms;
    if (time_ms > 0) sum.wait_shares.blend(other.wait_shares, other_ms / time_ms);
    sum.total_time_ms = time_ms / keys;
  }
  sum.keys = keys;
  sum.calls = calls / keys;
}

ExportedEntry with_calls(ExportedEntry entry, double keys, double all_calls) {
  if (entry.total_time_ms) *entry.total_time_ms *= all_calls / keys / entry.calls;
  entry.keys = keys;
  entry.calls = all_calls / keys;
  return entry;
}

ExportedEntry entries_like(const ViewExport& examples, double keys, double all_calls) {
  std::map<std::tuple<decltype(examples[0].kind()), Command, bool>, int> rows_of_kind;
  const ExportedEntry* commonest = &examples.front();
  int most_rows = 0;
  double text_bytes = 0;
  for (const ExportedEntry& example : examples) {
    text_bytes += example.text_bytes.value_or(0);
    const int rows = ++rows_of_kind[{example.kind(), example.command, example.has_constants}];
    if (rows > most_rows) commonest = &example;
    most_rows = std::max(most_rows, rows);
  }
  ExportedEntry mean = *commonest;
  for (const ExportedEntry& example : examples) {
    if (&example != commonest) absorb(mean, example);
  }
  if (mean.text_bytes) {
    mean.text_bytes = std::lround(text_bytes / static_cast<double>(examples.size()));
  }
  mean.is_inferred = true;
  return with_calls(mean, keys, all_calls);
}

double top_level_calls(const ViewExport& entries) {
  double calls = 0;
  for (const ExportedEntry& entry : entries)
    calls += entry.is_toplevel ? entry.keys * entry.calls : 0;
  return calls;
}

double new_entries(const ViewExport& entries, const InfoExport& info) {
  const auto called =
      std::ranges::count_if(entries, [](const ExportedEntry& entry) { return entry.calls > 0; });
  return static_cast<double>(called) - info.kept_entries.value_or(0);
}

Workload workload_from_export(const ViewExport& entries, std::uint32_t default_text_bytes) {
  const double sent_calls = top_level_calls(entries);
  if (sent_calls == 0) {
    throw InputError("the export has no top-level statement with a call; export the whole view");
  }
  Workload workload;
  for (const Bin& bin : bin_entries(entries, default_text_bytes)) {
    workload.groups.emplace_back(to_group(bin)).calls_per_transaction /= sent_calls;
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
