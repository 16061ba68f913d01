#include "analysis/planning/census.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "analysis/inference/described_table.h"
#include "analysis/inference/later_ids.h"
#include "models/features/stat_statements/module/module.h"
#include "models/features/stat_statements/module/symptoms.h"
#include "models/features/stat_statements/table/churn_model.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {

namespace {

Census census_of(const Flood& flood, const WhatIf& server) {
  const FamilyFacts& facts = facts_of(flood.family);
  FamilyShare share{.family = flood.family,
                    .entries = flood.entries,
                    .text_bytes = flood.entries * server.scenario().number(parameters::kTextBytes),
                    .recurring_queries = facts.is_endless_by_nature ? 0 : flood.entries,
                    .miss_share = 1,
                    .is_endless = facts.is_endless_by_nature};
  if (facts.merged_from_version > 0) share.merged_from_version = facts.merged_from_version;
  return {.families = {share},
          .entries = server.scenario().number(parameters::kObservedEntries),

          .is_read = false};
}

}  // namespace

std::optional<Census> take_census(const WhatIf& server) {
  if (const auto flood = flood_of(server.scenario())) return census_of(*flood, server);
  if (!server.exported()) return std::nullopt;
  const ExportedWorkload& exported = *server.exported();
  const ViewExport& rows = server.rows();
  Census census{.families = {},
                .entries = static_cast<double>(rows.size()),
                .seen_calls = exported.seen_calls,
                .all_calls = exported.all_calls,
                .is_partial = exported.is_partial};
  std::map<Family, FamilyShare> shares;
  for (const ExportedEntry& row : rows) {
    ++shares[row.family].entries;
    shares[row.family].text_bytes += row.text_bytes.value_or(0);
  }

  const std::vector<double> misses =
      pgss::expected_churn(pgss::Module(server.scenario(), server.setup()).traffic)
          .insertions_per_statement;
  const double all_misses = std::accumulate(misses.begin(), misses.end(), 1e-300);
  for (std::size_t index = 0; const QueryGroup& group : server.setup().workload.groups) {
    FamilyShare& share = shares[group.family];
    share.miss_share += misses[index++] / all_misses;
    if (group.keys >= kEndlessKeys) {
      share.is_endless = true;
      census.endless_share += group.calls_per_transaction;
    } else {
      share.recurring_queries += static_cast<double>(group.keys);
    }
  }
  census.endless_share_low = std::min(exported.endless_share_low, census.endless_share);
  census.endless_share_high = std::max(exported.endless_share_high, census.endless_share);

  for (auto& [family, share] : shares) {
    share.family = family;
    share.merged_from_version = inference::version_that_merges(rows, family);
    census.families.push_back(share);
  }
  std::ranges::sort(census.families, std::greater{}, [](const FamilyShare& share) {
    return std::pair{share.miss_share, share.entries};
  });
  return census;
}

std::optional<double> tracked_keys(const WhatIf& server) {
  const double keys = pgss::Module(server.scenario(), server.setup()).traffic.keys();
  return keys >= kEndlessKeys ? std::nullopt : std::optional(keys);
}

}  // namespace pgstatsim::planning
