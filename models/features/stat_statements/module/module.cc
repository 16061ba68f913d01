#include "models/features/stat_statements/module/module.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "models/features/stat_statements/module/parameters.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim::pgss {
namespace {

using namespace parameters;

/// An inline text has track_activity_query_size bytes, and saves the file's offset and length.
constexpr std::uint32_t kInlineTextBytes = 1024;
constexpr double kFilePointerBytes = 16;
/// A plan's offset, length, execution time and timestamp.
constexpr double kPlanPointerBytes = 32;
constexpr double kElementHeaderBytes = 16;
constexpr double kBucketBytes = 8;
constexpr double kDirectoryBytes = 2048;

struct Tracking {
  explicit Tracking(const Scenario& scenario)
      : top(scenario.text(kTrack) != "none" && scenario.text(kComputeQueryId) != "off"),
        nested(top && scenario.text(kTrack) == "all"),
        planning(scenario.is_on(kTrackPlanning)),
        utility(scenario.is_on(kTrackUtility)) {}

  bool tracks(const QueryGroup& group) const { return group.is_nested ? nested : top; }

  bool top;
  bool nested;
  bool planning;
  bool utility;
};

Path utility_path(const QueryGroup& group, const Setup& setup, const Tracking& tracking) {
  const VersionRules& rules = setup.rules;
  // The parse hook does not ask track_utility, and leaves a sticky entry that is never counted.
  Path path{.stores_at_parse = setup.parses(group) && group.has_constants &&
                               std::cmp_greater_equal(rules.major, group.noted_from_version),
            .entry_misses = {}};
  if (!tracking.utility) return path;
  const bool is_prepared = !setup.parses(group) && !group.is_nested;
  path.counts_execution = !is_prepared || group.command != Command::kTransactionControl ||
                          rules.counts_prepared_utilities;
  path.execution_timings = 1;
  return path;
}

Path planned_path(const QueryGroup& group, const Setup& setup, const Tracking& tracking) {
  const VersionRules& rules = setup.rules;
  const bool is_tracked = tracking.tracks(group);
  // Outside the simple protocol, constants travel as parameters.
  const bool notes_constants =
      group.has_constants && (setup.protocol == Protocol::kSimple || rules.normalizes_parameters);
  // A query without a table, and with few nodes, runs too little code to push the hooks' out.
  const double chill =
      std::min(group.shape.tables + (group.shape.extra_nodes() / Shape::kReferenceNodes), 1.0);
  return {.stores_at_parse = setup.parses(group) && notes_constants &&
                             (is_tracked || !rules.parse_hook_honours_track),
          .counts_plan = is_tracked && tracking.planning && setup.plans(group),
          .counts_execution = is_tracked,
          .execution_timings = is_tracked ? kTimingsPerExecution : 0,
          .cold_share = setup.plans(group) ? chill * (1 - setup.warm_share(group)) : 0,
          .entry_misses = {}};
}

double squashed_constants(const QueryGroup& group, const VersionRules& rules) {
  return rules.squashes_lists ? group.shape.listed_constants : 0;
}

Path path_of(const QueryGroup& group, const Setup& setup, const Tracking& tracking) {
  if (group.command == Command::kCopyData || (group.is_utility() && !tracking.tracks(group))) {
    return {};
  }
  Path path = (group.is_utility() ? utility_path : planned_path)(group, setup, tracking);
  path.warm_share = setup.warm_share(group);
  path.further_constants =
      std::max(group.shape.constants - squashed_constants(group, setup.rules) - 1, 0.0);
  return path;
}

TextStorage text_storage_of(const Scenario& scenario, const VersionRules& rules,
                            const Design& design) {
  using enum TextStorage;
  if (!scenario.has(kTextStorage)) {
    if (design.is_redesign) return kMemory;
    return rules.has_text_file ? kFile : kInline;
  }
  const std::string name = scenario.text(kTextStorage);
  if (name == "file") return kFile;
  if ((name == "memory") != design.is_redesign) {
    throw InputError(design.is_redesign
                         ? "design pg20 has no inline texts; give text_storage memory or file"
                         : "text_storage memory needs design pg20");
  }
  return design.is_redesign ? kMemory : kInline;
}

}  // namespace

std::uint32_t stored_text_bytes(const QueryGroup& group, const VersionRules& rules) {
  constexpr double kShortestSquashedBytes = 60;
  const double bytes = group.text_bytes;
  const double left = bytes - (Shape::kBytesPerListedConstant * squashed_constants(group, rules));
  return static_cast<std::uint32_t>(std::max(left, std::min(bytes, kShortestSquashedBytes)));
}

Module::Module(const Scenario& scenario, const Setup& server_setup)
    : setup(server_setup),
      design(scenario),
      plans{.per_entry = scenario.number(kStoredPlans),
            .text_bytes = static_cast<std::uint32_t>(scenario.number(kPlanBytes)),
            .capture_ratio = scenario.number(kPlanCaptureRatio)},
      max(static_cast<int>(scenario.given_number(kMax).value_or(
          setup.export_max.value_or(setup.rules.default_max)))),
      text_storage(text_storage_of(scenario, setup.rules, design)),
      entry_bytes(setup.rules.entry_bytes + (plans.per_entry * kPlanPointerBytes) +
                  (has_inline_texts ? kInlineTextBytes - kFilePointerBytes : 0)),
      traffic{.max = max, .groups = {}} {
  const Tracking tracking(scenario);
  double visits_per_statement = 0;
  for (const QueryGroup& group : setup.workload.groups) {
    const Path& path = paths.emplace_back(path_of(group, setup, tracking));
    const double calls =
        path.stores() > 0 ? design.sample_rate * setup.calls_per_statement(group) : 0;
    const std::uint32_t text_bytes = std::min(stored_text_bytes(group, setup.rules),
                                              design.text_limit_bytes.value_or(group.text_bytes));
    traffic.groups.push_back(
        {.keys = static_cast<double>(group.keys),
         .calls_per_statement = calls,
         .counts_per_call = static_cast<double>(path.counts()),
         .text_bytes = static_cast<double>(
             has_inline_texts ? std::min(text_bytes, kInlineTextBytes - 1) : text_bytes)});
    visits_per_statement += calls;
  }

  // Only an entry's key and counters are touched again; an inline text is not.
  const double touched_bytes = setup.rules.entry_bytes + kCacheLineBytes;
  area = {.bytes = std::min<double>(max, traffic.keys()) * touched_bytes,
          .bytes_per_statement = visits_per_statement * touched_bytes};
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const KeyTraffic& group = traffic.groups[index];
    if (group.calls_per_statement == 0) continue;
    const double reuse_statements = std::min<double>(group.keys, max) / group.calls_per_statement;
    paths[index].entry_misses = setup.caches().miss_shares(area, reuse_statements);
  }
  displaced_data = setup.caches().data_miss_shares(area);
  displaced_data.add(setup.caches().data_miss_shares({}), -1);
}

double Module::shared_memory_bytes() const {
  return (max * (entry_bytes + kElementHeaderBytes)) +
         (kBucketBytes * std::bit_ceil(static_cast<unsigned>(max))) + kDirectoryBytes;
}

double Module::shared_call_share(std::size_t group, double own_statements_per_ns) const {
  const KeyTraffic& own = traffic.groups[group];
  const double keys = setup.workload.groups[group].is_per_client ? 1 : own.keys;
  const double calls =
      own_statements_per_ns * own.calls_per_statement / keys * design.flush_interval_ns;
  return calls < 1e-9 ? 1 : -std::expm1(-calls) / calls;
}

bool Module::has_plans(std::size_t group) const {
  return plans.per_entry > 0 && paths[group].counts_execution &&
         !setup.workload.groups[group].is_utility();
}

double Module::plan_captures(std::size_t group, const Churn& churn) const {
  if (!has_plans(group)) return 0;
  const double calls = traffic.groups[group].calls_per_statement;
  return std::lerp(std::min(churn.insertions_per_statement[group], calls), calls,
                   plans.capture_ratio);
}

}  // namespace pgstatsim::pgss
