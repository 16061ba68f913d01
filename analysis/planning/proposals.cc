#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/inference/described_table.h"
#include "analysis/planning/remedies.h"
#include "base/wording.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/module/symptoms.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

using namespace parameters;

constexpr const char* kApplicationChange = "application_change";
constexpr double kLeastMissShare = 0.02;
constexpr double kLargestSensibleMax = 1e6;

/// Further doublings of the table for the last of the gain only lengthen its pauses.
constexpr double kEnoughOfTheGain = 0.85;
constexpr double kSlowClockNs = 150;
constexpr double kFastClockNs = 30;

/// Where no size ends the long pauses, a table this many times smaller still cuts them plainly.
constexpr int kPlainShrinkFactor = 5;
constexpr double kPlainGrowthFactor = 4;

/// A family that has this share of the entries crowds the others out, even if it rarely misses.
constexpr double kCrowdingShare = 0.25;

/// A pool is worth trying where locks cost this much, in sizes that fall by the factor after it.
constexpr double kLeastLockPointsForPool = 2;
constexpr double kPoolStep = 0.75;

/// Leaves the view room to grow before it spills again.
constexpr double kWorkMemMargin = 1.2;

constexpr double kLeastScrapeIntervalS = 10;

struct ResetSchedule {
  double interval_s;
  std::string_view words;
};

constexpr std::array<ResetSchedule, 4> kResetSchedules{{{7 * kSecondsPerDay, "once a week"},
                                                        {kSecondsPerDay, "once a day"},
                                                        {3600, "once an hour"},
                                                        {600, "every ten minutes"}}};

bool is_of_size(const Harm& harm) {
  return harm.name != kLeftoverTexts && (harm.cause == "readers" || harm.cause == "compaction");
}

int smaller_pool(int clients) { return static_cast<int>(kPoolStep * clients); }

std::string whole(double value) { return std::to_string(std::llround(value)); }

class Proposer {
 public:
  explicit Proposer(const Patient& patient)
      : server_(patient.server),
        scenario_(server_.scenario()),
        now_(patient.now),
        harms_(notable(patient.harms)),
        budget_(patient.budget) {}

  void add_table_sizes(const std::vector<TableSize>& scan) {
    const auto loss_pct = [](const TableSize& size) {
      return figure_of(size.prediction, figures::kCapacityLossPct);
    };
    add_max_for_a_finite_flood();
    // Without the misses, any larger table would seem to do.
    if (server_.hides_evictions() || figure_of(now_, figures::kDeallocsPerS) == 0) return;
    const double worst_pause = pause_severity(now_, budget_);
    std::vector<TableSize> larger;
    std::ranges::copy_if(scan, std::back_inserter(larger), [&](const TableSize& size) {
      return size.max > server_.max() && size.max <= kLargestSensibleMax &&
             pause_severity(size.prediction, budget_) <= std::max(worst_pause, 1.0);
    });
    if (!larger.empty()) {
      const double now_pct = figure_of(server_.estimated({}), figures::kCapacityLossPct);
      const double best_pct = loss_pct(std::ranges::min(larger, {}, loss_pct));
      const double wanted_pct = std::max(std::lerp(now_pct, best_pct, kEnoughOfTheGain), best_pct);
      // Unless time is the trouble, the table only has to keep rare queries until the next scrape.
      const bool is_for_time = harms_.front().is_of_time();
      const double interval_s =
          scenario_.given_number(kScrapeIntervalS).value_or(kUsualScrapeIntervalS);
      const auto found = std::ranges::find_if(larger, [&](const TableSize& size) {
        const double life_s = figure_of(size.prediction, figures::kRareQueryLifeS);
        return is_for_time ? loss_pct(size) <= wanted_pct : life_s == 0 || life_s >= interval_s;
      });
      const TableSize& enough = found == larger.end() ? larger.back() : *found;
      const double file_mb =
          std::ceil(figure_of(enough.prediction, figures::kTextFilePeakBytes) / 1e6);
      add_max(enough, "raise",
              "scrapes get longer, with up to " + format_number(file_mb) + " MB of text to load");
      if (server_.exported() && server_.exported()->is_partial)
        remedies_.back().unknown = "the export shows only a part of the view";
    }
    if (worst_pause < 1) return;
    // The largest that brings the pauses down far enough, or else plainly.
    const TableSize* smaller = nullptr;
    for (const TableSize& size : scan) {
      const bool is_short = pause_severity(size.prediction, budget_) < 1;
      if (size.max < server_.max() && (is_short || kPlainShrinkFactor * size.max <= server_.max()))
        smaller = &size;
    }
    if (smaller != nullptr) add_max(*smaller, "lower", "rare queries are forgotten sooner");
  }

  void add_tracking() {
    const auto& groups = server_.setup().workload.groups;
    const bool may_hide_utilities = server_.lacks_texts() && suffers_from("eviction");
    if (scenario_.is_on(kTrackUtility) &&
        (may_hide_utilities || std::ranges::any_of(groups, &QueryGroup::is_utility))) {
      add({"set pg_stat_statements.track_utility = off",
           "reload",
           {{"track_utility", "off"}},
           "utility statements, DO and CALL among them, are no longer recorded",
           server_.lacks_texts() ? "only the texts show which entries are utility statements"
                                 : ""});
    }
    if (scenario_.is_on(kTrackPlanning)) {
      add({"set pg_stat_statements.track_planning = off",
           "reload",
           {{"track_planning", "off"}},
           "planning times are no longer recorded"});
    }
    if (scenario_.text(kTrack) == "all") {
      add({"set pg_stat_statements.track = top",
           "reload",
           {{"track", "top"}},
           "statements inside functions are no longer recorded"});
    }
  }

  void add_clock() {
    if (server_.setup().machine.costs.clock_read_ns < kSlowClockNs) return;
    add({"give the host a fast clock source such as tsc; pg_test_timing shows its cost",
         "upgrade",
         {{"clock_read_ns", whole(kFastClockNs)}}});
  }

  void add_rewrites(const Census& census) {
    std::vector<const FamilyFacts*> guilty;
    std::vector<const FamilyFacts*> merged;
    int needed_version = 0;
    for (const FamilyShare& share : census.families) {
      const FamilyFacts& facts = facts_of(share.family);
      const bool fills_table = share.entries > kCrowdingShare * census.entries;
      if (facts.rewrite.empty() || (share.miss_share < kLeastMissShare && !fills_table)) continue;
      guilty.push_back(&facts);
      if (share.merged_from_version > server_.setup().rules.major) {
        merged.push_back(&facts);
        needed_version = std::max(needed_version, share.merged_from_version.value_or(0));
      }
      add({std::string(facts.rewrite), kApplicationChange, {rewriting({&facts})}});
    }
    if (guilty.size() > 1) {
      add({"make all the rewrites: " + titles_of(guilty), kApplicationChange, {rewriting(guilty)}});
    }
    if (merged.empty()) return;
    const std::string needed = std::to_string(needed_version);
    Overrides changes{{"pg_version", needed}};
    if (!scenario_.has(kExportVersion))
      changes.emplace_back(kExportVersion.name, scenario_.text(kPgVersion));
    add({"upgrade to PostgreSQL " + needed + ", which merges " + titles_of(merged), "upgrade",
         changes});
  }

  void add_client_changes() {
    if (scenario_.number(kDistinctRatio) > 0 && !scenario_.has(kFloodedBy)) {
      add({"stop sending queries that never recur; an export of the view shows which they are",
           kApplicationChange,
           {{"distinct_ratio", "0"}}});
    }
    if (now_.loss_points.at("spinning") + now_.loss_points.at("lwlock_waits") <
        kLeastLockPointsForPool)
      return;
    int best_clients = server_.setup().clients;
    double best_tps = figure_of(server_.estimated({}), figures::kCapacityTps);
    for (int clients = smaller_pool(best_clients); clients > 0; clients = smaller_pool(clients)) {
      const double tps =
          figure_of(server_.estimated({{"clients", whole(clients)}}), figures::kCapacityTps);
      if (tps > best_tps) std::tie(best_clients, best_tps) = std::pair{clients, tps};
    }
    if (best_clients == server_.setup().clients) return;
    add({"let a pool allow " + format_number(best_clients) + " active connections",
         kApplicationChange,
         {{"clients", whole(best_clients)}},
         "the others queue in the pool"});
  }

  void add_scraping() {
    if (!scenario_.has(kScrapeIntervalS)) return;
    if (scenario_.is_on(kShowtext) && server_.setup().rules.has_text_file) {
      add({"scrape pg_stat_statements(showtext := false)",
           kApplicationChange,
           {{"showtext", "off"}},
           "the agent must fetch the texts of new query ids separately"});
    }
    if (const double temp_bytes = figure_of(now_, figures::kScrapeTempBytes); temp_bytes > 0) {
      const double megabytes = std::ceil(kWorkMemMargin * temp_bytes / (1024 * 1024));
      add({"set work_mem = '" + whole(megabytes) + "MB' for the agent's role",
           "reconnect",
           {{"work_mem_kb", whole(std::min(1024 * megabytes, kWorkMemKb.max))}},
           "each scrape takes that much memory"});
    }
    if (scenario_.number(kScrapeAgents) > 1) {
      add({"let only one agent read the view", kApplicationChange, {{"scrape_agents", "1"}}});
    }
    if (scenario_.number(kScrapeIntervalS) < kUsualScrapeIntervalS) {
      add({"scrape once a minute",
           kApplicationChange,
           {{"scrape_interval_s", whole(kUsualScrapeIntervalS)}},
           "more rare queries are evicted before a scrape sees them"});
    }
    const double life_s = figure_of(now_, figures::kRareQueryLifeS);
    if (life_s >= kLeastScrapeIntervalS && life_s < scenario_.number(kScrapeIntervalS)) {
      add({"scrape every " + whole(std::floor(life_s)) + " s",
           kApplicationChange,
           {{"scrape_interval_s", whole(std::floor(life_s))}},
           "the table goes on evicting, and the agent stores more"});
    }
  }

  void add_one_reset() {
    if (std::ranges::count(harms_, kLeftoverTexts, &Harm::name) == 0) return;
    add({"reset the statistics once", "reset", {}, "all counters are discarded"});
  }

  /// The rarest that ends what the texts and the table's size do, or else the most frequent.
  /// Where the growth is unknown, a daily one is a start.
  void add_reset() {
    if (scenario_.has(kResetIntervalS) || std::ranges::none_of(harms_, is_of_size)) return;
    const auto is_enough = [&](const ResetSchedule& schedule) {
      const Overrides changes{{"reset_interval_s", whole(schedule.interval_s)}};
      return std::ranges::none_of(
          notable(harms_of(server_, changes, server_.estimated(changes), budget_)), is_of_size);
    };
    const bool is_growth_unknown =
        server_.hides_evictions() || (!server_.exported() && !tells_misses(scenario_));
    const auto* found =
        is_growth_unknown ? &kResetSchedules[1] : std::ranges::find_if(kResetSchedules, is_enough);
    if (found == kResetSchedules.end()) --found;
    add({"reset the statistics " + std::string(found->words),
         "job",
         {{"reset_interval_s", whole(found->interval_s)}},
         "each reset discards all counters, and every query must then make a new entry",
         is_growth_unknown ? "nothing shows how soon the table fills again" : ""});
  }

  std::vector<Remedy> take() && { return std::move(remedies_); }

 private:
  /// Schemas, roles and the lengths of lists come to an end, but a description does not say where.
  void add_max_for_a_finite_flood() {
    const auto flood = flood_of(scenario_);
    if (!flood || facts_of(flood->family).is_endless_by_nature || scenario_.has(kDistinctPool))
      return;
    const std::string max = whole(std::min(kPlainGrowthFactor * server_.max(), kMax.max));
    add({"raise pg_stat_statements.max to " + max,
         "restart",
         {{"max", max}},
         "scrapes get longer",
         "only an export shows how many such queries there are"});
  }

  bool suffers_from(std::string_view cause) const {
    return std::ranges::count(harms_, cause, &Harm::cause) > 0;
  }

  void add(Remedy remedy) { remedies_.push_back(std::move(remedy)); }

  void add_max(const TableSize& size, const std::string& verb, const std::string& drawback) {
    add({verb + " pg_stat_statements.max to " + whole(size.max),
         "restart",
         {{"max", whole(size.max)}},
         drawback});
  }

  std::pair<std::string, std::string> rewriting(const std::vector<const FamilyFacts*>& all) const {
    std::string names = scenario_.text(kRewritten) == "none" ? "" : scenario_.text(kRewritten);
    for (const FamilyFacts* facts : all) names.append(names.empty() ? "" : "+").append(facts->name);
    return {"rewritten", names};
  }

  static std::string titles_of(const std::vector<const FamilyFacts*>& all) {
    std::string titles;
    for (const FamilyFacts* facts : all)
      titles.append(titles.empty() ? "" : ", ").append(facts->title);
    return titles;
  }

  const WhatIf& server_;
  const Scenario& scenario_;
  const Prediction& now_;
  std::vector<Harm> harms_;
  const Budget& budget_;
  std::vector<Remedy> remedies_;
};

}  // namespace

std::vector<Remedy> propose_remedies(const Patient& patient, const std::optional<Census>& census,
                                     const std::vector<TableSize>& scan) {
  Proposer proposer(patient);
  proposer.add_table_sizes(scan);
  proposer.add_tracking();
  proposer.add_clock();
  if (census) proposer.add_rewrites(*census);
  proposer.add_client_changes();
  proposer.add_scraping();
  proposer.add_one_reset();
  proposer.add_reset();
  return std::move(proposer).take();
}

}  // namespace pgstatsim::planning
