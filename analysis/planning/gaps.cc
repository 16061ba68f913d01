#include "analysis/planning/gaps.h"

#include <algorithm>

#include "base/wording.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

using namespace parameters;

/// What quick prepared statements may lose to bookkeeping alone, at the end of their interval.
constexpr double kHarmlessLossPct = 18;

/// A loss that may be this much higher than it seems may also add notable time at a low load.
constexpr double kHarmlessDoubtPoints = 20;

/// Fewer entries have no texts that matter, short of some hundred kilobytes each.
constexpr double kEntriesWhoseTextsMatter = 1000;

/// The two models put the interval's end within this factor of each other.
constexpr double kDoubtOfTheEnd = 1.2;

bool is_whole_interval_harmless(const Prediction& now, double end_factor = 1) {
  using namespace figures;
  const double high_pct = end_factor * figure_of(now, kCapacityLossPctHigh);
  const double least_capacity_tps = figure_of(now, kBaseCapacityTps) * (1 - (high_pct / 100));
  return high_pct <= kHarmlessLossPct ||
         (figure_of(now, kTps) <= kNearCapacityShare * least_capacity_tps &&
          high_pct - figure_of(now, kCapacityLossPct) <= kHarmlessDoubtPoints);
}

bool would_a_reader_hurt(const WhatIf& server, const Budget& budget) {
  if (server.scenario().has(kScrapeIntervalS) || server.scenario().has(kScrapeAgents)) return false;
  const Overrides agent{{"scrape_interval_s", format_number(kUsualScrapeIntervalS)}};
  return std::ranges::any_of(
      harms_of(server, agent, server.estimated(agent), budget), [](const Harm& harm) {
        return harm.cause == "readers" && harm.is_notable() && !harm.is_of_time();
      });
}

/// Without texts, one-off entries may be junk, and any entries may be long.
bool do_texts_matter(const WhatIf& server) {
  if (!server.lacks_texts()) return false;
  const Scenario& scenario = server.scenario();
  const ViewExport& rows = server.rows();
  const auto entries = static_cast<double>(rows.size());
  const auto one_offs = static_cast<double>(
      std::ranges::count_if(rows, [](const ExportedEntry& row) { return row.calls <= 1; }));
  if (server.exported().value().is_full && 2 * one_offs > entries) return true;
  return entries >= kEntriesWhoseTextsMatter && !scenario.has(kTextBytes) &&
         !rows.front().text_bytes && scenario.has(kScrapeIntervalS) && scenario.is_on(kShowtext);
}

std::vector<std::string_view> gaps_of_monitors(const WhatIf& server, const Prediction& now) {
  std::vector<std::string_view> gaps;
  for (const Monitor& monitor : server.monitors()) {
    for (const Doubt* doubt : monitor.doubts) {
      if (std::ranges::count(now.warnings, doubt->warning) > 0) gaps.push_back(doubt->name);
    }
  }
  return gaps;
}

void add_gap_of_a_wide_interval(const WhatIf& server, const Prediction& now,
                                std::vector<std::string_view>& gaps) {
  if (is_whole_interval_harmless(now)) return;
  if (!server.load_tps()) {
    gaps.emplace_back("load");
  } else {
    gaps.emplace_back(server.is_work_measured() ? "measurement" : "cpu");
  }
}

}  // namespace

bool is_near_a_gap(const Prediction& now) {
  return is_whole_interval_harmless(now, kDoubtOfTheEnd) !=
         is_whole_interval_harmless(now, 1 / kDoubtOfTheEnd);
}

std::vector<std::string_view> find_gaps(const WhatIf& server, const Prediction& now,
                                        const std::vector<Symptom>& symptoms,
                                        const Budget& budget) {
  std::vector<std::string_view> gaps = gaps_of_monitors(server, now);
  if (!server.scenario().is_on(kPreload)) {
    if (!server.monitors().empty()) add_gap_of_a_wide_interval(server, now, gaps);
    return gaps;
  }
  const auto& exported = server.exported();
  const bool is_partial = exported && exported->is_partial;
  const bool is_blind =
      !now.unknown.empty() && !server.has_two_readings() && !server.hides_evictions();
  const bool asks_for_nested = server.scenario().text(kTrack) == "all";
  for (const auto& [name, is_open] : std::initializer_list<std::pair<std::string_view, bool>>{
           {"wait_events", server.has_two_readings()},
           {"whole_view", is_partial && server.hides_evictions()},
           {"evictions", server.hides_evictions()},
           {"nested_statements", is_blind && asks_for_nested},
           {"that_version", is_blind && !asks_for_nested},
           {"other_software", std::ranges::any_of(symptoms, &Symptom::is_unexplained)},
           {"whole_view", is_partial && !server.hides_evictions()},
           {"texts", do_texts_matter(server)},
           {"later_capture", exported && exported->is_filling},
           {"readers", would_a_reader_hurt(server, budget)},
       }) {
    if (is_open) gaps.push_back(name);
  }
  add_gap_of_a_wide_interval(server, now, gaps);
  return gaps;
}

}  // namespace pgstatsim::planning
