#include "analysis/inference/described_table.h"

#include <algorithm>
#include <cmath>

#include "analysis/inference/blind_spots.h"
#include "base/wording.h"
#include "models/features/stat_statements/module/costs.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/module/symptoms.h"
#include "models/features/stat_statements/table/entry_table.h"
#include "models/postgres/parameters.h"
#include "models/postgres/versions.h"
#include "workloads/synthetic.h"

namespace pgstatsim {
namespace {

using namespace parameters;

/// A slow scrape alone is not taken to prove more text than this; the disk may be slow instead.
constexpr double kMostTextBytesOfASlowScrape = 1e9;

/// A file that is larger than this for each entry holds the texts of entries that have gone.
constexpr double kLongestMeanTextBytes = 500'000;

/// While the table evicts, the file holds between once and twice its live texts.
constexpr double kMeanBloat = 1.5;

/// A flood whose rate is unknown gets so few calls that it only takes up room.
constexpr double kShareOfAStillFlood = 1e-6;

double live_text_bytes(const Scenario& scenario, const Context& context, const Parameter& source,
                       double entries, bool evicts) {
  const double seen = scenario.number(source);
  const double rows_bytes = entries * version_rules(scenario.text(kPgVersion)).entry_bytes;
  // The agent's own sorts spill too, and the file has all texts.
  if (&source == &kObservedTempBytes) {
    return std::min(seen - rows_bytes,
                    scenario.given_number(kObservedTextFileBytes).value_or(seen));
  }
  if (&source == &kObservedTextFileBytes) return seen / (evicts ? kMeanBloat : 1);

  using namespace pgss;
  const Costs costs = context.machines.find(scenario.changed_by(kAnchor).text(kMachine)).costs;
  const double for_texts_ns =
      (1e6 * seen) - costs[kScrapeStartNs] - (entries * costs[kScrapeRowNs]);
  const double ns_per_byte = costs[kScrapeLoadNsPerByte] + costs[kScrapeTextNsPerByte] +
                             costs[kSpillWriteNsPerByte] + costs[kSpillReadNsPerByte];
  const bool spills_nothing = scenario.given_number(kObservedTempBytes) == 0;
  return std::min(for_texts_ns / ns_per_byte,
                  spills_nothing ? (1024 * scenario.number(kWorkMemKb)) - rows_bytes
                                 : kMostTextBytesOfASlowScrape);
}

bool has_lengths(const Scenario& scenario, const Context& context) {
  return has_export(scenario, context) && exported_rows(scenario, context).front().text_bytes;
}

void check_description(const Scenario& scenario) {
  scenario.refuse_without(kFloodPct, kFloodedBy);
  for (const Parameter* told : {&kObservedEntries, &kFloodedBy}) {
    scenario.refuse_both(*told, kWorkload, "each says what the table holds");
    scenario.refuse_both(*told, kOwnStatements, "each says what the table holds");
  }
  if (scenario.is_on(kTableFull))
    scenario.refuse_both(kTableFull, kWorkload, "each says what the table holds");
}

void describe_flood(Scenario& scenario) {
  const int merging = facts_of(family_named(scenario.text(kFloodedBy))).merged_from_version;
  // The default version would not have been flooded by a family that it merges.
  if (!scenario.has(kPgVersion) && merging > 0) {
    scenario.set_from("the version that this flood implies", kPgVersion.name,
                      std::to_string(merging - 1));
  }
  if (!scenario.has(kExportVersion)) scenario.set(kExportVersion.name, scenario.text(kPgVersion));
}

/// Returns the entries whose texts `text_bytes` describes.
double describe_entries(Scenario& scenario, bool has_text_size) {
  const double max = described_max(scenario);
  const bool is_flooded = scenario.has(kFloodedBy);
  if (!scenario.has(kObservedEntries) && (is_flooded || scenario.is_on(kTableFull)))
    scenario.set_number(kObservedEntries, max);
  if (!scenario.has(kObservedEntries) && !has_text_size) return 0;
  const bool misses = tells_misses(scenario);
  const double entries = scenario.given_number(kObservedEntries)
                             .value_or(misses ? max : scenario.given_number(kShapes).value_or(max));
  const double flooding = is_flooded ? flood_of(scenario).value().entries : 0;
  if (!scenario.has(kShapes) && !scenario.has(kWorkload) && !scenario.has(kOwnStatements)) {
    if (!is_flooded && entries > max) {
      throw InputError("observed_entries " + format_number(entries) + " is more than max " +
                       format_number(max) + "; give the server's max");
    }
    // Misses need room of their own, or else they would push out recurring queries.
    const bool needs_room = misses && !is_flooded && is_described_as_full(scenario);
    const double recurring = needs_room || (misses && !scenario.has(kObservedEntries))
                                 ? std::min(scenario.number(kShapes), max / 2)
                                 : entries - flooding;
    scenario.set_number(kShapes, std::max(std::floor(recurring), 1.0));
  }
  return is_flooded ? flooding : entries;
}

}  // namespace

const Parameter* source_of_text_size(const Scenario& scenario, const Context& context) {
  if (scenario.has(kTextBytes) || has_lengths(scenario, context)) return nullptr;
  const bool reads_texts = scenario.is_on(kShowtext);
  if (reads_texts && scenario.given_number(kObservedTempBytes) > 0) return &kObservedTempBytes;
  if (scenario.has(kObservedTextFileBytes)) return &kObservedTextFileBytes;
  return reads_texts && scenario.has(kObservedScrapeMs) ? &kObservedScrapeMs : nullptr;
}

bool are_texts_only_weighed(const Scenario& scenario, const Context& context) {
  return !has_lengths(scenario, context) && !scenario.has(kFloodedBy) &&
         (scenario.has(kObservedTempBytes) || scenario.has(kObservedTextFileBytes) ||
          scenario.has(kObservedScrapeMs));
}

Scenario with_described_table(Scenario scenario, const Context& context) {
  check_description(scenario);
  if (scenario.has(kFloodedBy)) describe_flood(scenario);
  const Parameter* source = source_of_text_size(scenario, context);
  double entries = describe_entries(scenario, source != nullptr);
  if (source == nullptr) return scenario;
  bool evicts = tells_misses(scenario);
  if (has_export(scenario, context)) {
    entries = static_cast<double>(exported_rows(scenario, context).size());
    evicts = info_of(scenario, context).value_or(InfoExport{}).deallocs > 0;
  }
  const double text_bytes = live_text_bytes(scenario, context, *source, entries, evicts) / entries;
  if (source == &kObservedTextFileBytes && text_bytes > kLongestMeanTextBytes) return scenario;
  scenario.set_number(kTextBytes,
                      std::clamp(std::floor(text_bytes), kTextBytes.min, kTextBytes.max));
  return scenario;
}

int described_max(const Scenario& scenario) {
  return static_cast<int>(
      scenario.given_number(kMax).value_or(version_rules(scenario.text(kPgVersion)).default_max));
}

bool is_described_as_full(const Scenario& scenario) {
  const int max = described_max(scenario);
  return scenario.given_number(kObservedEntries) >= max - pgss::victims_per_pass(max);
}

bool tells_misses(const Scenario& scenario) {
  return scenario.has(kDistinctRatio) || scenario.has(kObservedDeallocsPerS);
}

bool is_full_at_unknown_rate(const Scenario& scenario) {
  return is_described_as_full(scenario) && !tells_misses(scenario);
}

std::optional<Flood> flood_of(const Scenario& scenario) {
  if (!scenario.has(kFloodedBy)) return std::nullopt;
  const double entries = scenario.number(kObservedEntries);
  return Flood{
      .family = family_named(scenario.text(kFloodedBy)),
      .entries = std::max(
          std::min(std::round(entries * scenario.number(kFloodPct) / 100), entries - 1), 1.0)};
}

void add_described_misses(const Scenario& scenario, QueryGroup shape, Guess guess,
                          Workload& workload) {
  double ratio = scenario.number(kDistinctRatio);
  auto pool =
      static_cast<std::uint64_t>(scenario.given_number(kDistinctPool).value_or(kEndlessKeys));
  if (guess == Guess::kHarsh && is_full_at_unknown_rate(scenario))
    ratio = inference::kHighShareOfNewQueries;
  if (const auto flood = flood_of(scenario)) {
    const FamilyFacts& facts = facts_of(flood->family);
    shape.family = flood->family;
    // It is the queries on temporary tables that fill the table, more than their creation.
    if (facts.has_utilities && flood->family != Family::kTemporaryTables) {
      shape.command = Command::kUtility;
      shape.has_constants = flood->family == Family::kCursors;
      shape.rows_written = 0;
    }
    if (ratio == 0) {
      ratio = kShareOfAStillFlood;
      pool = static_cast<std::uint64_t>(flood->entries);
    }
    const bool is_merged = upgrades_to(scenario, facts.merged_from_version);
    if (is_merged || std::ranges::count(rewritten_families(scenario), flood->family) > 0) pool = 1;
  }
  add_distinct_queries(workload, ratio, pool, shape);
}

}  // namespace pgstatsim
