// pg_stat_monitor, from a reading of its source and at the costs of like work in other extensions.
// It normalizes every statement, asks the kernel for its usage, and counts it in an entry of the
// current time bucket. So every query misses once in each bucket. A full table drops new queries.

#include "models/features/monitoring/monitor.h"

#include <algorithm>
#include <cmath>

#include "models/features/monitoring/shared/entry_table.h"
#include "models/features/monitoring/shared/plan_text.h"
#include "models/features/monitoring/shared/resource_usage.h"
#include "models/features/monitoring/shared/settings.h"
#include "models/features/monitoring/shared/timer.h"
#include "models/features/stat_statements/module/costs.h"

namespace pgstatsim::monitor {
namespace {

using namespace monitoring;

constexpr Parameter kLoaded =
    library("pg_stat_monitor",
            "Whether pg_stat_monitor is loaded. Its model has not been checked on a server.");
constexpr Parameter kTrack = one_of("pg_stat_monitor_pgsm_track", "pg_stat_monitor.pgsm_track",
                                    "top|all|none", "Which statements pg_stat_monitor counts.");
constexpr Parameter kQueryId = on_or_off(
    "pg_stat_monitor_pgsm_enable_pgsm_query_id", "pg_stat_monitor.pgsm_enable_pgsm_query_id", "on",
    "Whether pg_stat_monitor normalizes and hashes every query text for an id of its own.");
constexpr Parameter kQueryPlan =
    on_or_off("pg_stat_monitor_pgsm_enable_query_plan", "pg_stat_monitor.pgsm_enable_query_plan",
              "off", "Whether pg_stat_monitor prints and hashes the plan of every select.");
constexpr Parameter kBucketTime{.name = "pg_stat_monitor_pgsm_bucket_time",
                                .unit = "s",
                                .default_value = "60",
                                .min = 1,
                                .max = kLargestInteger,
                                .help = "How long each time bucket of pg_stat_monitor lasts.",
                                .setting = "pg_stat_monitor.pgsm_bucket_time"};
constexpr Parameter kMaxBuckets{.name = "pg_stat_monitor_pgsm_max_buckets",
                                .kind = Parameter::Kind::kInteger,
                                .unit = "buckets",
                                .default_value = "10",
                                .min = 1,
                                .max = 20'000,
                                .help = "How many time buckets pg_stat_monitor keeps.",
                                .setting = "pg_stat_monitor.pgsm_max_buckets"};
constexpr Parameter kMax{.name = "pg_stat_monitor_pgsm_max",
                         .unit = "MB",
                         .default_value = "256",
                         .min = 1,
                         .max = 10'240,
                         .help = "The shared memory for the entries of pg_stat_monitor.",
                         .setting = "pg_stat_monitor.pgsm_max"};

constexpr Cause kMonitor{
    .name = "pg_stat_monitor", .words = "the work of pg_stat_monitor", .label = "pg_stat_monitor"};

constexpr Resource kTableLock{.name = "monitor_table_lwlock",
                              .words = "the LWLock of pg_stat_monitor",
                              .cause = &kMonitor,
                              .wait_event = Resource::WaitEvent::kLwLock};
constexpr Resource kEntryLock{.name = "monitor_entry_spinlock",
                              .words = "the spinlock of a hot entry of pg_stat_monitor",
                              .cause = &kMonitor,
                              .wait_event = Resource::WaitEvent::kSpinDelay};

constexpr Counter kEntries{"entries of pg_stat_monitor"};

/// Estimates. An entry has the counters of pg_stat_statements, a histogram and ten tables' names.
constexpr double kEntryBytes = 2500;
constexpr double kCountersSize = 2;

/// It has about twice the hooks of other extensions, and fills a local entry for each statement.
constexpr double kShareOfHooks = 2;

class Monitor : public PerStatement {
 public:
  explicit Monitor(const FeatureInputs& inputs)
      : PerStatement(inputs.setup),
        track_(inputs.scenario.text(kTrack)),
        normalizes_(inputs.scenario.is_on(kQueryId)),
        prints_plans_(inputs.scenario.is_on(kQueryPlan)),
        bucket_s_(inputs.scenario.number(kBucketTime)),
        buckets_(inputs.scenario.number(kMaxBuckets)),
        most_entries_(inputs.scenario.number(kMax) * 1024 * 1024 / kEntryBytes),
        module_(pgss::find_module(inputs.earlier)) {}

  std::string_view name() const override { return kLoaded.name; }

  void finish(const Drive& drive, Outcome& outcome) const override {
    const double sent = bucket_s_ * outcome.tps * setup().workload.statements_per_transaction();
    outcome.counts_per_transaction[kEntries] =
        std::min(buckets_ * queries_among(statements_of(drive), sent), most_entries_);
    outcome.report.warnings.emplace_back(
        "the model of pg_stat_monitor has not been checked on a server; measure before you rely on "
        "it");
  }

  /// A bucket's first statement looks through the whole table for the entries that it replaces.
  Burden burden(const Outcome& outcome) const override {
    const Costs& costs = setup().machine.costs;
    const double entry_ns = costs[pgss::kEvictionScanNs] + costs.memory_latency_ns;
    return {.pause_ms = outcome.counts_per_transaction.of(kEntries) * entry_ns / 1e6,
            .pauses_per_s = 1 / bucket_s_};
  }

  std::vector<Dial> dials() const override {
    std::vector<Dial> dials;
    if (prints_plans_) dials.push_back({&kQueryPlan, {"off"}, "it no longer records plans"});
    if (normalizes_)
      dials.push_back({&kQueryId, {"off"}, "its own query id is no longer filled in"});
    if (track_ == "all")
      dials.push_back({&kTrack, {"top"}, "it no longer counts statements inside functions"});
    dials.push_back(unloading(kLoaded, "its view is gone"));
    return dials;
  }

 private:
  double stores(const Call& call) const {
    const bool is_tracked = track_ == "all" || (track_ == "top" && !call.group.is_nested);
    return is_tracked && call.group.command != Command::kCopyData ? 1 : 0;
  }

  /// Of one group, the different queries among so many statements.
  double queries_among(const Call& call, double sent) const {
    const auto keys = static_cast<double>(call.group.keys);
    return keys * -std::expm1(-sent * call.per_statement * stores(call) / keys);
  }

  double queries_among(const Statements& statements, double sent) const {
    double queries = 0;
    for (const Call& call : statements.calls) queries += queries_among(call, sent);
    return queries;
  }

  /// At about full load. A query for which the table has no room misses at every call.
  Amount misses(const Statements& statements) const {
    const double statement_ns =
        statements.per_statement([](const Call& call) { return call.phases.cpu_ns(); });
    const double sent = 1e9 * bucket_s_ * setup().busy_vcpus() / statement_ns;
    const double room = most_entries_ / buckets_;
    // The frequent queries come first in a bucket, so the table holds those of its first
    // statements.
    double sent_until_full = sent;
    while (sent_until_full > 1 && queries_among(statements, sent_until_full) > room)
      sent_until_full *= 0.9;
    return statements.each([&](const Call& call) {
      const double calls = sent * call.per_statement * stores(call);
      if (calls <= 0) return 0.0;
      const double held_share = queries_among(call, sent_until_full) / queries_among(call, sent);
      return std::lerp(1.0, queries_among(call, sent) / calls, held_share);
    });
  }

  double own_ns(const Statements& statements, const Call& call) const {
    const Costs& costs = statements.costs;
    const QueryGroup& group = call.group;
    const double text_ns = group.text_bytes * costs[pgss::kNormalizeNsPerByte];
    double ns = resource_usage_ns(statements, call) + costs.clock_read_ns +
                (is_timed_by(module_, call.index) ? 0 : statements.timer_ns(call));
    if (normalizes_ && setup().parses(group)) {
      ns += text_ns + (group.has_constants
                           ? costs[pgss::kNormalizeNs] +
                                 (group.shape.constants * costs[pgss::kNormalizeNsPerConstant])
                           : 0);
    }
    if (prints_plans_ && group.command == Command::kSelect) {
      ns += statements.chill(call) * plan_text_ns(costs, plan_of(call, setup()), {});
    }
    return (kShareOfHooks * statements.hooks_ns(call)) + (stores(call) * ns);
  }

  Steps steps(const Statements& statements) const override {
    return steps_of(
        statements.compute(kMonitor, [&](const Call& call) { return own_ns(statements, call); }),
        update_entry(
            statements, kTableLock, kEntryLock, [this](const Call& call) { return stores(call); },
            kCountersSize),
        repeat(misses(statements), steps_of(insert_entry(statements.costs, kTableLock))));
  }

  std::string track_;
  bool normalizes_;
  bool prints_plans_;
  double bucket_s_;
  double buckets_;
  double most_entries_;
  const pgss::StatStatements* module_;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  if (!is_loaded(inputs.scenario)) return nullptr;
  return std::make_unique<Monitor>(inputs);
}

}  // namespace

bool is_loaded(const Scenario& scenario) { return monitoring::is_loaded(scenario, kLoaded); }

FeatureRecord record() {
  return {
      .title = "pg_stat_monitor",
      .parameters = {&kLoaded, &kTrack, &kQueryId, &kQueryPlan, &kBucketTime, &kMaxBuckets, &kMax},
      .causes = {&kMonitor},
      .resources = {&kTableLock, &kEntryLock},
      .is_advisable = true,
      .make = make};
}

}  // namespace pgstatsim::monitor
