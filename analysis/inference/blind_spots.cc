#include "analysis/inference/blind_spots.h"

#include <algorithm>
#include <cmath>

#include "analysis/inference/later_ids.h"
#include "base/wording.h"
#include "workloads/synthetic.h"

namespace pgstatsim::inference {
namespace {

/// The range of a squashed list, and its geometric middle. A list most often selects a row for
/// each.
constexpr double kShortestList = 2;
constexpr double kUsualList = 30;
constexpr double kLongList = 500;

/// A statement without a text may be an ORM's, with some fifty columns.
constexpr double kNodesOfALargeStatement = 110;

/// Queries that look endless may recur after all, from a pool of so many tables' worth.
constexpr double kTablesOfAHiddenPool = 10;

/// Nested statements may fill all of an execution's CPU time, with one in so long.
constexpr double kQuickNestedStatementNs = 3'000;
constexpr double kMostNestedStatements = 100;
constexpr std::uint64_t kNestedQueries = 100;

/// One query may come with lists of so many lengths.
constexpr std::uint64_t kLengthsOfAList = 50;

/// A blind spot is named if it concerns this share of the calls, or of the rows.
constexpr double kNotableShare = 0.05;

constexpr int kLastVersionToLiftNested = 16;

template <typename Predicate>
double share_of_calls(const ViewExport& seen, Predicate is_meant) {
  double calls = 0;
  for (const ExportedEntry& row : seen) calls += is_meant(row) ? row.calls : 0;
  return calls / top_level_calls(seen);
}

/// Whether the export's version has given one id to statements that the other keeps apart.
template <typename Queries>
bool has_merged_names(const Queries& queries, const Occasion& occasion) {
  return queries.is_utility() && queries.has_constants &&
         queries.noted_from_version <= occasion.export_version &&
         queries.noted_from_version > occasion.version;
}

bool has_merged_lists(const Occasion& occasion) {
  return occasion.export_version >= kFirstVersionToMergeQueries &&
         occasion.version < kFirstVersionToMergeQueries;
}

void make_endless(QueryGroup& group) {
  group.keys = kEndlessKeys;
  group.is_ad_hoc = true;
}

/// The rarest queries are those that the rows can least tell from endless ones.
void raise_endless_share(Workload& workload, double share) {
  std::vector<QueryGroup*> rarest_first;
  rarest_first.reserve(workload.groups.size());
  for (QueryGroup& group : workload.groups) rarest_first.push_back(&group);
  std::ranges::sort(rarest_first, {}, [](const QueryGroup* group) {
    return group->calls_per_transaction / static_cast<double>(group->keys);
  });
  for (QueryGroup* group : rarest_first) {
    // A group goes as a whole, if at least half of it lies within the share.
    if (group->calls_per_transaction > 2 * share) break;
    share -= group->calls_per_transaction;
    make_endless(*group);
  }
}

void lower_endless_share(Workload& workload, double share, int max) {
  double endless_share = 0;
  for (const QueryGroup& group : workload.groups) {
    endless_share += group.keys >= kEndlessKeys ? group.calls_per_transaction : 0;
  }
  if (endless_share <= share) return;
  std::vector<QueryGroup> pools;
  for (QueryGroup& group : workload.groups) {
    if (group.keys < kEndlessKeys) continue;
    QueryGroup& pool = pools.emplace_back(group);
    pool.keys = static_cast<std::uint64_t>(
        std::ceil(kTablesOfAHiddenPool * max * group.calls_per_transaction / endless_share));
    group.calls_per_transaction *= share / endless_share;
    pool.calls_per_transaction -= group.calls_per_transaction;
  }
  workload.groups.insert(workload.groups.end(), pools.begin(), pools.end());
}

/// Some of them are new each time, as those on a function's temporary table are.
void add_hidden_nested(Workload& workload) {
  double count = 0;
  for (const QueryGroup& group : workload.groups) {
    count += group.calls_per_transaction *
             std::clamp(group.timed_cpu_ns() / kQuickNestedStatementNs, 1.0, kMostNestedStatements);
  }
  for (const auto& [keys, calls] :
       {std::pair{kNestedQueries, count}, std::pair{kEndlessKeys, kHighShareOfNewQueries}}) {
    workload.groups.push_back(
        {.keys = keys, .calls_per_transaction = calls, .is_nested = true, .execute_ns = 0});
  }
}

void name_versions(ExportedWorkload& exported, const ViewExport& seen, const Occasion& occasion) {
  const std::string version = std::to_string(occasion.version);
  if (share_of_calls(seen, [&](const ExportedEntry& row) {
        return has_merged_names(row, occasion) ||
               (row.hidden_lists > 0 && has_merged_lists(occasion));
      }) > 0) {
    exported.unknown = "the export has merged queries that version " + version + " keeps apart";
    exported.warnings.push_back(
        occasion.name + " has merged names or lists that version " + version +
        " keeps apart, so the rate of new entries there is unknown and the interval " +
        "allows for a high one; export a server of that version");
  }
  if (occasion.is_version_known) return;
  for (const Family family :
       {Family::kInLists, Family::kSavepoints, Family::kSet, Family::kCalls, Family::kPreparedNames,
        Family::kComments, Family::kSchemas, Family::kTemporaryTables}) {
    const auto rows = static_cast<double>(std::ranges::count(seen, family, &ExportedEntry::family));
    if (rows < kNotableShare * static_cast<double>(seen.size())) continue;
    const std::optional<int> merging = version_that_merges(seen, family);
    if (!merging || *merging > occasion.version) continue;
    exported.warnings.push_back("version " + version + " would have merged rows of " +
                                occasion.name + ", so it seems to be from an older one, and is " +
                                "taken as it is; to see an upgrade, give export_version");
    return;
  }
}

void name_tracking(ExportedWorkload& exported, const ViewExport& seen, const Occasion& occasion) {
  if (occasion.asks_for_nested) {
    exported.unknown = "the export does not show nested statements";
    exported.warnings.push_back(
        occasion.name +
        " has no nested statement, as under track=top, so what track=all costs is unknown; set "
        "pg_stat_statements.track = all for a while and export again, or give nested_statements");
  }
  if (occasion.asks_for_utilities) {
    exported.warnings.push_back(
        occasion.name +
        " was taken under track_utility=off, so the cost of its utility "
        "statements is left out; turn that on for a while and export again");
  }
  const auto runs_others = [](const ExportedEntry& row) {
    return row.family == Family::kDoBlocks || row.family == Family::kCalls;
  };
  if (occasion.drops_utilities && occasion.version <= kLastVersionToLiftNested &&
      std::ranges::any_of(seen, runs_others)) {
    exported.warnings.emplace_back(
        "up to version 16, track_utility=off records the statements inside DO and CALL in their "
        "place, and the export does not show those; check that dealloc stops growing");
  }
}

}  // namespace

void guess_shapes(ViewExport& entries, const Occasion& occasion, Guess guess) {
  for (ExportedEntry& entry : entries) {
    if (!entry.has_text && guess == Guess::kMild) entry.shape.nodes = kNodesOfALargeStatement;
    if (entry.hidden_lists == 0) continue;
    double length = std::clamp(entry.execution.rows, kUsualList, kLongList);
    if (guess != Guess::kLikeliest) length = guess == Guess::kMild ? kLongList : kShortestList;
    const double hidden = entry.hidden_lists * (occasion.list_length.value_or(length) - 1);
    entry.shape.add_listed_constants(hidden);
    if (!entry.text_bytes) continue;
    *entry.text_bytes += static_cast<std::uint32_t>(hidden * Shape::kBytesPerListedConstant);
  }
}

void guess_workload(ExportedWorkload& exported, const ViewExport& seen, const Occasion& occasion,
                    Guess guess) {
  Workload& workload = exported.workload;
  if (guess == Guess::kMild) {
    lower_endless_share(workload, exported.endless_share_low,
                        exported.max.value_or(static_cast<int>(seen.size())));
  }
  if (guess != Guess::kHarsh) return;
  raise_endless_share(workload, exported.endless_share_high);
  for (QueryGroup& group : workload.groups) {
    if (has_merged_names(group, occasion)) make_endless(group);
    if (has_merged_lists(occasion) && group.shape.listed_constants > 0) {
      group.keys = std::min(group.keys * kLengthsOfAList, kEndlessKeys);
    }
  }
  if (occasion.asks_for_nested) add_hidden_nested(workload);
  if (exported.evictions_are_unknown) {
    add_distinct_queries(workload, kHighShareOfNewQueries, kEndlessKeys, {});
  }
}

void name_blind_spots(ExportedWorkload& exported, const ViewExport& seen,
                      const Occasion& occasion) {
  if (exported.evictions_are_unknown) {
    exported.unknown = kUnknownEvictions;
  }
  name_versions(exported, seen, occasion);
  name_tracking(exported, seen, occasion);
  const auto hides_lists = [](const ExportedEntry& row) { return row.hidden_lists > 0; };
  if (occasion.list_length && std::ranges::none_of(seen, hides_lists)) {
    exported.warnings.push_back(occasion.name +
                                " has no squashed list (an IN list that version 18 has shortened), "
                                "so list_length changes none of its queries");
  }
  if (!occasion.list_length && share_of_calls(seen, hides_lists) > kNotableShare) {
    exported.warnings.push_back(
        occasion.name + " does not show the length of its IN lists, so each is taken to have " +
        format_number(kUsualList) + " elements, or one for each row that it returns; if they " +
        "are longer, give list_length or a measured figure");
  }
}

}  // namespace pgstatsim::inference
