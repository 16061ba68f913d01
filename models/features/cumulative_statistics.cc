// The counters of tables, and the network counters that were proposed in 2013. Up to version 14
// backends send them to the collector, which rewrites its file for readers. From 15 they go to
// shared memory.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "models/features/list.h"
#include "models/resources/collector.h"

namespace pgstatsim {
namespace {

using enum Parameter::Kind;

constexpr Parameter kTrackCounts{
    .name = "track_counts",
    .kind = kSwitch,
    .default_rule = "on if another parameter of the counters is given",
    .help = "Whether the counters of tables count as statistics, and not as own work."};
constexpr Parameter kNetworkStats{.name = "network_stats",
                                  .kind = kChoice,
                                  .default_value = "off",
                                  .choices = "off|socket|transaction|batched",
                                  .help = "Counters of network traffic, and when they are sent."};
constexpr Parameter kTables{.name = "tables",
                            .kind = kInteger,
                            .unit = "tables and indexes",
                            .default_value = "7",
                            .min = 1,
                            .max = 1e8,
                            .help = "How many have counters."};
constexpr Parameter kExtraCounters{.name = "extra_counters",
                                   .kind = kInteger,
                                   .unit = "counters",
                                   .default_value = "0",
                                   .max = 100,
                                   .help = "What a patch adds to each table's."};
constexpr Parameter kStatsReadIntervalS{
    .name = "stats_read_interval_s",
    .unit = "s",
    .default_value = "60",
    .min = 0.01,
    .max = 1e6,
    .help = "How often autovacuum or a monitor asks the collector for a fresh file."};

constexpr double kSmallMessageBytes = 64;
constexpr double kFullMessageBytes = 1000;
constexpr double kTableRecordBytes = 112;
constexpr double kCounterBytes = 8;
constexpr double kTablesPerStatement = 2;

/// The catalogs and their indexes that a database in use has counters for.
constexpr double kCatalogEntries = 80;

/// Line moves for an entry in shared memory: its lock, and its counters.
constexpr double kEntryTransfers = 4;

struct Counting {
  Counting(const Scenario& scenario, const Setup& setup)
      : has_collector(setup.rules.has_collector),
        at_socket(scenario.text(kNetworkStats) == "socket"),
        at_commit(scenario.text(kNetworkStats) == "transaction"),
        in_batches(scenario.text(kNetworkStats) == "batched"),
        interval_ns(has_collector ? 5e8 : 1e9),
        tables(scenario.number(kTables)),
        extra_bytes(kCounterBytes * scenario.number(kExtraCounters)) {}

  /// A backend reports only the tables that it has touched since it last did.
  double touched_tables(double statements) const {
    return -tables * std::expm1(-kTablesPerStatement * statements / tables);
  }

  /// Messages, or entries in shared memory.
  double batch_size(double statements) const {
    const double per_message = std::floor(kFullMessageBytes / (kTableRecordBytes + extra_bytes));
    const double touched = touched_tables(statements);
    return std::ceil(has_collector ? touched / per_message : touched) + (in_batches ? 1 : 0);
  }

  bool has_collector;
  bool at_socket;
  bool at_commit;
  bool in_batches;
  double interval_ns;
  double tables;
  double extra_bytes;
};

class CountingHooks : public Hooks {
 public:
  CountingHooks(const Counting& counting, const Setup& setup, Host& host) : counting_(counting) {
    if (counting.has_collector) collector_.emplace(host, Cause::kCounters);
    for (int client = 0; client < setup.clients; ++client) {
      due_.emplace_back(sim::from_ns(host.random.uniform() * counting.interval_ns));
    }
  }

  sim::Task on_socket_operation(Worker& backend) override {
    return counting_.at_socket ? publish(backend, kSmallMessageBytes) : sim::Task{};
  }

  sim::Task on_commit(Worker& backend) override {
    if (counting_.at_commit) co_await publish(backend, kSmallMessageBytes);
    if (backend.now() < due_[backend.client]) co_return;
    due_[backend.client] = backend.now() + sim::from_ns(counting_.interval_ns);
    const auto size = static_cast<std::int64_t>(
        counting_.batch_size(backend.statements_per_ns() * counting_.interval_ns));
    for (std::int64_t item = 0; item < size; ++item) co_await publish(backend, kFullMessageBytes);
  }

  void report(const Tally& tally, Report& report) const override {
    if (collector_) collector_->report(tally, "collector", report);
  }

 private:
  sim::Task publish(Worker& backend, double bytes) {
    if (collector_) {
      co_await collector_->send(backend, bytes);
      co_return;
    }
    const double work_ns = backend.costs().lookup_ns + backend.costs().count_ns;
    // Network counters all go to their database's entry.
    if (bytes == kSmallMessageBytes) {
      co_await backend.run();
      backend.touch(Cause::kCounters, database_entry_, work_ns, kEntryTransfers);
    } else {
      backend.spend(Cause::kCounters,
                    work_ns + (kEntryTransfers * backend.host().mean_transfer_ns));
    }
  }

  const Counting& counting_;
  std::optional<Collector> collector_;
  std::vector<sim::Time> due_;
  sim::CacheLine database_entry_;
};

class CumulativeStatistics : public Feature {
 public:
  CumulativeStatistics(const Scenario& scenario, const Setup& setup)
      : setup_(setup),
        counting_(scenario, setup),
        // A reader takes a file of up to half a second ago.
        rewrites_per_s_(1 / std::max(scenario.number(kStatsReadIntervalS), 0.5)) {}

  std::unique_ptr<Hooks> attach(Host& host) const override {
    return std::make_unique<CountingHooks>(counting_, setup_, host);
  }

  void add_demand(const Load& load, Demand& demand) const override {
    if (counting_.has_collector) {
      Collector::add_demand(load, singles() + batched(load), Cause::kCounters, demand);
      return;
    }
    const double entry_ns = load.costs.lookup_ns + load.costs.count_ns +
                            (kEntryTransfers * load.transfer_ns * load.other_share());
    const double utilization = load.statements_per_ns * singles() * entry_ns * load.other_share();
    demand.usage.cpu_ns[Cause::kCounters] += ((singles() + batched(load)) * entry_ns) +
                                             (singles() * queue_wait_ns(entry_ns, utilization));
    demand.add_serial(singles() * entry_ns, Cause::kCounters);
  }

  void report(const Load& load, Report& report) const override {
    if (counting_.has_collector)
      Collector::report(load, singles() + batched(load), "collector", report);
  }

  /// While it rewrites its file, the collector takes a vCPU and receives nothing.
  void finish_outcome(const Drive& drive, Outcome& outcome) const override {
    if (!counting_.has_collector) return;
    const Costs& costs = setup_.machine.costs;
    const double entries = counting_.tables + kCatalogEntries;
    const double bytes = entries * (setup_.rules.statsfile_entry_bytes + counting_.extra_bytes);
    const double rewrite_ns = costs.compaction_ns + (entries * costs.compaction_entry_ns) +
                              (bytes * costs.file_write_ns_per_byte);
    const double writing_share = std::min(1.0, rewrites_per_s_ * rewrite_ns / 1e9);
    auto& figures = outcome.report.figures;
    figures["statsfile_bytes"] = bytes;
    figures["statsfile_written_bytes_per_s"] = bytes * writing_share * 1e9 / rewrite_ns;
    const double buffered_ns =
        1e9 * kBufferedMessages / (figures["collector_messages_per_s"] + 1e-9);
    figures["collector_dropped_pct"] += (100 - figures["collector_dropped_pct"]) * writing_share *
                                        std::max(0.0, 1 - (buffered_ns / rewrite_ns));
    if (!drive.rate_tps && setup_.clients >= setup_.topology.vcpus) {
      outcome.tps *= 1 - (writing_share / (setup_.topology.vcpus + 1));
    }
    outcome.per_transaction.cpu_ns[Cause::kCounters] += writing_share * 1e9 / outcome.tps;
  }

 private:
  static constexpr double kBufferedMessages = 250;

  /// For each statement.
  double singles() const {
    const Workload& workload = setup_.workload;
    if (counting_.at_socket) return workload.is_bulk_load() ? 1 : 2;
    return counting_.at_commit ? workload.commits() / workload.statements_per_transaction() : 0;
  }

  double batched(const Load& load) const {
    const Workload& workload = setup_.workload;
    if (workload.commits() == 0) return 0;
    const double statements =
        std::max(load.statements_per_ns * counting_.interval_ns / load.clients,
                 workload.statements_per_transaction() / workload.commits());
    return counting_.batch_size(statements) / statements;
  }

  const Setup& setup_;
  Counting counting_;
  double rewrites_per_s_;
};

}  // namespace

FeatureKind cumulative_statistics_kind() {
  static constexpr std::array kParameters{&kTrackCounts, &kNetworkStats, &kTables, &kExtraCounters,
                                          &kStatsReadIntervalS};
  return {.parameters = kParameters,
          .make = [](const Scenario& scenario, const Setup& setup,
                     const Context& /*context*/) -> std::unique_ptr<const Feature> {
            const bool is_on = scenario.has(kTrackCounts)
                                   ? scenario.is_on(kTrackCounts)
                                   : std::ranges::any_of(kParameters, [&](auto* one) {
                                       return scenario.has(*one);
                                     });
            if (is_on) return std::make_unique<CumulativeStatistics>(scenario, setup);
            if (scenario.text(kNetworkStats) == "off") return nullptr;
            throw InputError("network_stats needs track_counts on");
          }};
}

}  // namespace pgstatsim
