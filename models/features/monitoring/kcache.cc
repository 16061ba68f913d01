// pg_stat_kcache. It asks the kernel before and after each execution what the backend has used, and
// adds that to an entry in a table like that of pg_stat_statements. Versions 2.2.0 to 2.2.2 also
// note each statement's query id under one exclusive lock, which no other backend needs.

#include "models/features/monitoring/shared/entry_table.h"
#include "models/features/monitoring/shared/resource_usage.h"
#include "models/features/monitoring/shared/settings.h"
#include "models/features/stat_statements/stat_statements.h"

namespace pgstatsim::kcache {
namespace {

using namespace monitoring;

constexpr Parameter kLoaded = library("pg_stat_kcache", "Whether pg_stat_kcache is loaded.");
constexpr Parameter kVersion{
    .name = "pg_stat_kcache_version",
    .kind = Parameter::Kind::kChoice,
    .default_rule = "2.3; up to pg_version 16 the interval also covers 2.2.1",
    .choices = "2.1|2.2.0|2.2.1|2.2.2|2.2.3|2.3",
    .help =
        "The version of pg_stat_kcache. From 2.2.0 to 2.2.2, every statement takes one exclusive "
        "lock.",
    .setting = "pgstatsim.pg_stat_kcache_version"};
constexpr Parameter kTrack = one_of("pg_stat_kcache_track", "pg_stat_kcache.track", "top|all|none",
                                    "Which statements pg_stat_kcache counts.");
constexpr Parameter kTrackPlanning =
    on_or_off("pg_stat_kcache_track_planning", "pg_stat_kcache.track_planning", "off",
              "Whether pg_stat_kcache counts planning too.");

constexpr Cause kKcache{
    .name = "pg_stat_kcache", .words = "the work of pg_stat_kcache", .label = "pg_stat_kcache"};

constexpr Resource kQueryIdLock{
    .name = "kcache_query_id_lwlock",
    .words = "the LWLock that pg_stat_kcache before 2.2.3 takes for every statement",
    .cause = &kKcache,
    .wait_event = Resource::WaitEvent::kLwLock};
constexpr Resource kTableLock{.name = "kcache_table_lwlock",
                              .words = "the LWLock of pg_stat_kcache's table",
                              .cause = &kKcache,
                              .wait_event = Resource::WaitEvent::kLwLock};
constexpr Resource kEntryLock{.name = "kcache_entry_spinlock",
                              .words = "the spinlock of a hot entry of pg_stat_kcache",
                              .cause = &kKcache,
                              .wait_event = Resource::WaitEvent::kSpinDelay};

constexpr Doubt kVersionDoubt{
    .name = "kcache_version",
    .warning =
        "pg_stat_kcache is taken to be 2.2.3 or later, and the interval also covers older "
        "versions, in which every statement takes one exclusive lock; give pg_stat_kcache_version"};

/// It updates 12 counters, and pg_stat_statements about 40.
constexpr double kCountersSize = 0.3;

/// The versions with the lock do not build for later servers.
constexpr int kLastVersionWithOldKcache = 16;

bool has_the_lock(const std::string& version) { return version >= "2.2.0" && version < "2.2.3"; }

class Kcache : public PerStatement {
 public:
  Kcache(const FeatureInputs& inputs, int max)
      : PerStatement(inputs.setup),
        track_(inputs.scenario.text(kTrack)),
        tracks_planning_(inputs.scenario.is_on(kTrackPlanning)),
        is_version_open_(!inputs.scenario.has(kVersion) &&
                         setup().rules.major <= kLastVersionWithOldKcache),
        is_old_(inputs.scenario.has(kVersion)
                    ? has_the_lock(inputs.scenario.text(kVersion))
                    : is_version_open_ && setup().guess_for(kVersionDoubt) == Guess::kHarsh),
        evictions_(traffic(max), inputs.memo) {}

  std::string_view name() const override { return kLoaded.name; }
  Burden burden(const Outcome& outcome) const override {
    return evictions_.burden(setup(), outcome);
  }

  void write_steps(const Costs& costs, Script& script) const override {
    script.add(Hook::kStart,
               note_in_slot(setup(), costs, kQueryIdLock,
                            [this](const QueryGroup& group) { return is_old_ && tracks(group); }));
    PerStatement::write_steps(costs, script);
  }

  std::vector<const Doubt*> doubts() const override {
    if (is_version_open_) return {&kVersionDoubt};
    return {};
  }

  std::vector<Dial> dials() const override {
    std::vector<Dial> dials;
    if (is_old_) {
      dials.push_back(
          {&kVersion, {"2.2.3"}, "", {}, "restart", "upgrade pg_stat_kcache to 2.2.3 or later"});
    }
    if (tracks_planning_)
      dials.push_back({&kTrackPlanning, {"off"}, "it no longer counts planning"});
    if (track_ == "all")
      dials.push_back({&kTrack, {"top"}, "it no longer counts statements inside functions"});
    dials.push_back({&kTrack, {"none"}, "it counts nothing"});
    return dials;
  }

 private:
  bool tracks(const QueryGroup& group) const {
    return group.has_plan() && (track_ == "all" || (track_ == "top" && !group.is_nested));
  }

  double stores(const QueryGroup& group) const {
    if (!tracks(group)) return 0;
    return tracks_planning_ && setup().plans(group) ? 2 : 1;
  }

  pgss::Traffic traffic(int max) const {
    pgss::Traffic traffic{.max = max, .groups = {}};
    for (const QueryGroup& group : setup().workload.groups) {
      traffic.groups.push_back(
          {.keys = static_cast<double>(group.keys),
           .calls_per_statement = tracks(group) ? setup().calls_per_statement(group) : 0,
           .counts_per_call = stores(group)});
    }
    return traffic;
  }

  Steps steps(const Statements& statements) const override {
    const Costs& costs = statements.costs;
    const auto stores_of = [this](const Call& call) { return stores(call.group); };
    return steps_of(
        statements.compute(kKcache,
                           [&](const Call& call) {
                             return statements.hooks_ns(call) +
                                    (stores_of(call) * resource_usage_ns(statements, call));
                           }),
        update_entry(statements, kTableLock, kEntryLock, stores_of, kCountersSize),
        repeat(statements.each([this](const Call& call) { return evictions_.insertions(call); }),
               steps_of(insert_entry(costs, kTableLock))),
        evictions_.passes(statements, kTableLock));
  }

  std::string track_;
  bool tracks_planning_;
  bool is_version_open_;
  bool is_old_;
  Evictions evictions_;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  if (!is_loaded(inputs.scenario, kLoaded)) return nullptr;
  const pgss::StatStatements* module = pgss::find_module(inputs.earlier);
  if (module != nullptr) return std::make_unique<Kcache>(inputs, module->module().max);
  return without_effect(
      "pg_stat_kcache cannot be loaded without pg_stat_statements, so it is left out where preload "
      "is off");
}

}  // namespace

FeatureRecord record() {
  return {.title = "pg_stat_kcache",
          .parameters = {&kLoaded, &kVersion, &kTrack, &kTrackPlanning},
          .costs = {&kRusageNs},
          .causes = {&kKcache},
          .resources = {&kQueryIdLock, &kTableLock, &kEntryLock},
          .is_advisable = true,
          .make = make};
}

}  // namespace pgstatsim::kcache
