// The counters of tables, and the network counters that were proposed in 2013. Up to version 14
// backends send them to the collector, which rewrites its file for readers. From 15 they go to
// shared memory.

#include <algorithm>
#include <cmath>

#include "models/feature/feature.h"
#include "models/features/stat_statements/module/costs.h"

namespace pgstatsim::cumulative_statistics {
namespace {

using enum Parameter::Kind;

constexpr Parameter kTrackCounts{
    .name = "track_counts",
    .kind = kSwitch,
    .default_rule = "on if network_stats, tables, extra_counters or stats_read_interval_s is given",
    .help =
        "Whether the cost of the counters behind pg_stat_all_tables is included in the loss. If "
        "not, it is a part of the baseline."};
constexpr Parameter kNetworkStats{
    .name = "network_stats",
    .kind = kChoice,
    .default_value = "off",
    .choices = "off|socket|transaction|batched",
    .help =
        "Adds proposed counters of network traffic, which are reported at each socket call, after "
        "each transaction, or in batches."};
constexpr Parameter kTables{.name = "tables",
                            .kind = kInteger,
                            .unit = "tables and indexes",
                            .default_value = "7",
                            .min = 1,
                            .max = 1e8,
                            .help = "How many tables and indexes have counters."};
constexpr Parameter kExtraCounters{.name = "extra_counters",
                                   .kind = kInteger,
                                   .unit = "counters",
                                   .default_value = "0",
                                   .max = 100,
                                   .help = "How many counters a patch adds for each table."};
constexpr Parameter kStatsReadIntervalS{
    .name = "stats_read_interval_s",
    .unit = "s",
    .default_value = "60",
    .min = 0.01,
    .max = 1e6,
    .help =
        "How often autovacuum or a monitoring agent asks the statistics collector for a fresh "
        "file, up to version 14."};

constexpr Cause kCounters{.name = "counters", .words = "sending and collecting counters"};

constexpr Receiver kCollector{
    {.name = "collector_socket", .words = "the collector's socket", .cause = &kCounters}};
constexpr Resource kDatabaseEntry{
    .name = "database_entry", .words = "the database's counters", .cause = &kCounters};

constexpr Figure kMessagesPerS{
    .name = "collector_messages_per_s",
    .unit = Unit::kPerSecond,
    .meaning = "The messages that backends send to the statistics collector, up to version 14.",
    .scaling = Figure::Scaling::kWithThroughput,
    .text = {.row = "Collector messages", .if_zero = "none"}};
constexpr Figure kDroppedPct{
    .name = "collector_dropped_pct",
    .unit = Unit::kPercent,
    .meaning =
        "The share of those messages that is dropped because the collector's socket is full.",
    .text = {.row = "Collector messages", .phrase = "{} dropped", .if_zero = "none dropped"}};
constexpr Figure kStatsfileBytes{
    .name = "statsfile_bytes",
    .unit = Unit::kBytes,
    .meaning = "The size of the collector's statistics file for one database.",
    .is_whole = true,
    .text = {.row = "Statsfile"}};
constexpr Figure kStatsfileWrittenBytesPerS{
    .name = "statsfile_written_bytes_per_s",
    .unit = Unit::kBytesPerSecond,
    .meaning = "How much the collector writes to keep that file fresh for its readers.",
    .text = {.row = "Statsfile", .phrase = "written at {}"}};

/// A backend reports no more often than this, to the collector or to shared memory. A reader also
/// takes a file that is as old as the first.
constexpr double kCollectorIntervalNs = 5e8;
constexpr double kSharedMemoryIntervalNs = 1e9;

/// What the collector's socket holds of small messages.
constexpr double kBufferedMessages = 250;

constexpr double kSmallMessageBytes = 64;
constexpr double kFullMessageBytes = 1000;
constexpr double kTableRecordBytes = 112;
constexpr double kCounterBytes = 8;
constexpr double kTablesPerStatement = 2;

/// The catalogs and their indexes that a database in use has counters for.
constexpr double kCatalogEntries = 80;

/// Line moves for an entry in shared memory: its lock, and its counters.
constexpr double kEntryTransfers = 4;

class CumulativeStatistics : public Feature {
 public:
  CumulativeStatistics(const Scenario& scenario, const Setup& setup)
      : setup_(setup),
        has_collector_(setup.rules.has_collector),
        network_stats_(scenario.text(kNetworkStats)),
        tables_(scenario.number(kTables)),
        extra_bytes_(kCounterBytes * scenario.number(kExtraCounters)),
        read_interval_ns_(
            std::max(1e9 * scenario.number(kStatsReadIntervalS), kCollectorIntervalNs)) {}

  std::string_view name() const override { return kTrackCounts.name; }

  void write_steps(const Costs& costs, Script& script) const override {
    // An entry in shared memory is found and updated much like one of pg_stat_statements.
    const Work update{.compute_ns = costs[pgss::kLookupNs] + costs[pgss::kCountNs],
                      .transfers = kEntryTransfers};
    // Network counters all go to their database's entry.
    const Step network =
        has_collector_ ? send(kCollector, kSmallMessageBytes) : take_turn(kDatabaseEntry, update);
    if (network_stats_ == "socket") script.add(Hook::kSocket, network);
    if (network_stats_ == "transaction") script.add(Hook::kCommit, network);

    const step::Every in_batches{
        .interval_ns = has_collector_ ? kCollectorIntervalNs : kSharedMemoryIntervalNs,
        .times = [this](double statements) { return batch_size(statements); }};
    script.add(Hook::kCommit,
               Step{in_batches, steps_of(has_collector_ ? send(kCollector, kFullMessageBytes)
                                                        : spend(kCounters, update))});
  }

  /// While it rewrites its file, the collector takes a vCPU and receives nothing.
  void finish(const Drive& drive, Outcome& outcome) const override {
    if (!has_collector_) return;
    const Costs& costs = setup_.machine.costs;
    const double entries = tables_ + kCatalogEntries;
    const double bytes = entries * (setup_.rules.statsfile_entry_bytes + extra_bytes_);
    const double rewrite_ns = costs[pgss::kCompactionNs] +
                              (entries * costs[pgss::kCompactionEntryNs]) +
                              (bytes * costs.file_write_ns_per_byte);
    const double writing_share = std::min(1.0, rewrite_ns / read_interval_ns_);
    if (!drive.rate_tps && setup_.clients >= setup_.topology.vcpus) {
      outcome.scale_throughput(1 - (writing_share / (setup_.topology.vcpus + 1)));
    }
    outcome.per_transaction.line(kCounters).cpu_ns += writing_share * 1e9 / outcome.tps;

    const double messages_per_s = outcome.per_s(kCollector.messages);
    const double buffered_ns = 1e9 * kBufferedMessages / (messages_per_s + 1e-9);
    const double deaf_share = writing_share * std::max(0.0, 1 - (buffered_ns / rewrite_ns));
    Report& report = outcome.report;
    report[kMessagesPerS] = messages_per_s;
    report[kDroppedPct] =
        100 * std::lerp(kCollector.dropped_share(outcome.counts_per_transaction), 1.0, deaf_share);
    report[kStatsfileBytes] = bytes;
    report[kStatsfileWrittenBytesPerS] = bytes * writing_share * 1e9 / rewrite_ns;
  }

  Burden burden(const Outcome& outcome) const override {
    return {.written_bytes_per_s = outcome.report.of(kStatsfileWrittenBytesPerS)};
  }

 private:
  /// Messages, or entries in shared memory, for the tables that so many statements touch.
  double batch_size(double statements) const {
    const double per_message = std::floor(kFullMessageBytes / (kTableRecordBytes + extra_bytes_));
    const double touched = -tables_ * std::expm1(-kTablesPerStatement * statements / tables_);
    return std::ceil(has_collector_ ? touched / per_message : touched) +
           (network_stats_ == "batched" ? 1 : 0);
  }

  const Setup& setup_;
  bool has_collector_;
  std::string network_stats_;
  double tables_;
  double extra_bytes_;
  double read_interval_ns_;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  const Scenario& scenario = inputs.scenario;
  const bool is_on = scenario.has(kTrackCounts)
                         ? scenario.is_on(kTrackCounts)
                         : scenario.has(kNetworkStats) || scenario.has(kTables) ||
                               scenario.has(kExtraCounters) || scenario.has(kStatsReadIntervalS);
  if (is_on) return std::make_unique<CumulativeStatistics>(scenario, inputs.setup);
  if (scenario.text(kNetworkStats) == "off") return nullptr;
  throw InputError("network_stats needs track_counts on");
}

}  // namespace

FeatureRecord record() {
  return {.title = "Counters of tables and of the network",
          .parameters = {&kTrackCounts, &kNetworkStats, &kTables, &kExtraCounters,
                         &kStatsReadIntervalS},
          .causes = {&kCounters},
          .resources = {&kCollector.socket, &kDatabaseEntry},
          .figures = {&kMessagesPerS, &kDroppedPct, &kStatsfileBytes, &kStatsfileWrittenBytesPerS},
          .make = make};
}

}  // namespace pgstatsim::cumulative_statistics
