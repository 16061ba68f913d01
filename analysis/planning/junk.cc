#include "analysis/planning/junk.h"

#include <algorithm>
#include <map>

#include "analysis/inference/described_table.h"
#include "analysis/inference/later_ids.h"
#include "models/features/stat_statements/module/module.h"
#include "models/features/stat_statements/module/symptoms.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

/// In a table that is far from full, junk counts as if it had this share of max entries.
constexpr double kLeastFullShare = 0.4;

/// A savepoint is released under its name, and a statement may be tried again.
constexpr double kMostCallsOfAOneOff = 2;

struct Junk {
  std::map<Family, double> entries;
  double all_entries = 1;
};

bool is_junk(const ExportedEntry& row, bool is_full) {
  // Tenants and roles have statistics of their own that somebody may want.
  if (row.family == Family::kSchemas || row.family == Family::kRoles) return false;
  const FamilyFacts& facts = facts_of(row.family);
  const bool is_one_off = row.calls <= kMostCallsOfAOneOff;
  if (row.family == Family::kOtherUtilities) return is_full && is_one_off;
  return !facts.rewrite.empty() && (is_full || (facts.is_endless_by_nature && is_one_off));
}

Junk junk_of(const WhatIf& server) {
  const Scenario& scenario = server.scenario();
  if (const auto flood = flood_of(scenario)) {
    return {.entries = {{flood->family, flood->entries}},
            .all_entries = scenario.number(parameters::kObservedEntries)};
  }
  if (!server.exported()) return {};
  const ViewExport& rows = server.rows();
  const bool is_full = server.exported()->is_full;
  Junk junk{.entries = {}, .all_entries = static_cast<double>(rows.size())};
  for (const ExportedEntry& row : rows) {
    if (is_junk(row, is_full)) ++junk.entries[row.family];
  }
  if (!is_full) junk.all_entries = std::max(junk.all_entries, kLeastFullShare * server.max());
  return junk;
}

std::map<Family, double> tracked_keys_by_family(const Scenario& scenario, const Context& context) {
  const Setup setup = make_setup(scenario, context);
  const pgss::Module module(scenario, setup);
  std::map<Family, double> keys;
  for (std::size_t index = 0; const QueryGroup& group : setup.workload.groups) {
    const pgss::KeyTraffic& traffic = module.traffic.groups[index++];
    if (traffic.calls_per_statement > 0) keys[group.family] += traffic.keys;
  }
  return keys;
}

/// The few entries that an upgrade leaves apart may be endless too, but come far more slowly.
bool is_merged(const WhatIf& server, const Scenario& changed, Family family) {
  if (!server.exported() || !changed.has(parameters::kExportVersion)) return false;
  return upgrades_to(changed, inference::version_that_merges(server.rows(), family).value_or(0));
}

}  // namespace

double junk_pct(const WhatIf& server, const Scenario& changed) {
  const Junk junk = junk_of(server);
  if (junk.entries.empty()) return 0;

  auto after = tracked_keys_by_family(changed, server.context());
  double entries = 0;
  for (const auto& [family, seen] : junk.entries) {
    if (!is_merged(server, changed, family)) entries += std::min(seen, after[family]);
  }
  return 100 * entries / junk.all_entries;
}

}  // namespace pgstatsim::planning
