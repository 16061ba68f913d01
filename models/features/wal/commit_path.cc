// The commit path of workloads that write: WAL, its flushes, and row locks. A server without
// statistics has all that too, so only what wal_level = logical adds counts as a loss.

#include <algorithm>
#include <array>
#include <cmath>

#include "models/features/list.h"
#include "models/resources/wal_flusher.h"

namespace pgstatsim {
namespace {

constexpr Parameter kWalLevel{.name = "wal_level",
                              .kind = Parameter::Kind::kChoice,
                              .default_value = "replica",
                              .choices = "replica|logical",
                              .help = "As in PostgreSQL, for tpcb-like and the DDL loops."};
constexpr Parameter kFsync{.name = "fsync",
                           .kind = Parameter::Kind::kSwitch,
                           .default_value = "off",
                           .help = "Whether their commits wait for a flush of the WAL."};
constexpr Parameter kWalFlushMs{.name = "wal_flush_ms",
                                .unit = "ms",
                                .default_value = "1",
                                .min = 0.001,
                                .max = 1000,
                                .help = "One such flush, as pg_test_fsync reports it."};

constexpr double kInvalidationBytes = 16;

/// A header of 30 bytes, and the padding to a multiple of 8.
constexpr double kInvalidationRecordBytes = 34;

/// Every page of 8,192 bytes has a header of 24.
constexpr double kPageOverhead = 8192.0 / (8192 - 24);

/// Before 9.5 a record's header had 8 more bytes, and its reference to a row about as many.
constexpr double kOldFormatBytesPerRecord = 16;

/// A transaction's WAL.
struct Volume {
  Volume(const Writes& writes, double commits, const VersionRules& rules, bool is_logical)
      : plain_bytes(writes.bytes +
                    (rules.has_compact_wal ? 0 : kOldFormatBytesPerRecord * writes.records)) {
    if (!is_logical) return;
    // Decoding needs the command id of every catalog row that changes, and an update changes two.
    extra_records = writes.catalog_inserts_and_deletes + (2 * writes.catalog_updates);
    extra_bytes = (extra_records * (rules.has_compact_wal ? 64 : 72)) + writes.omitted_row_bytes;
    // A commit record names the database, as one with invalidations does anyway.
    if (writes.invalidations == 0) extra_bytes += commits * (rules.has_compact_wal ? 8 : 20);
    if (rules.logs_invalidations_early) {
      extra_records += writes.invalidating_commands;
      extra_bytes += (writes.invalidating_commands * kInvalidationRecordBytes) +
                     (writes.invalidations * kInvalidationBytes);
    }
    extra_bytes *= kPageOverhead;
  }

  double extra_ns(const Costs& costs) const {
    return (extra_records * costs.wal_record_ns) + (extra_bytes * costs.file_write_ns_per_byte);
  }

  void add_figures(double tps, Report& report) const {
    report.figures.insert({{"wal_bytes_per_transaction", plain_bytes + extra_bytes},
                           {"wal_bytes_per_s", tps * (plain_bytes + extra_bytes)},
                           {"wal_extra_pct", 100 * extra_bytes / plain_bytes}});
  }

  double plain_bytes;
  double extra_records = 0;
  double extra_bytes = 0;
};

class WalHooks : public Hooks {
 public:
  WalHooks(const Setup& setup, const Volume& volume, double flush_ns)
      : workload_(setup.workload),
        volume_(volume),
        is_flushed_(flush_ns > 0),
        flusher_(sim::from_ns(flush_ns)),
        held_rows_(static_cast<std::size_t>(setup.clients)) {}

  sim::Task on_execute(Worker& backend, Statement statement) override {
    if (workload_.locked_rows == 0 || statement.group != workload_.locking_step) return {};
    const std::uint64_t row = backend.host().random.below(workload_.locked_rows);
    held_rows_[backend.client] = row;
    return row_locks_.acquire(backend, row);
  }

  sim::Task on_commit(Worker& backend) override {
    backend.spend(Cause::kLogicalWal, volume_.extra_ns(backend.costs()) / workload_.commits());
    if (is_flushed_) co_await flusher_.flush(backend);
    co_await release_row(backend);
  }

  sim::Task on_disconnect(Worker& backend) override { return release_row(backend); }

  void report(const Tally& tally, Report& report) const override {
    const double transactions = tally.statements / workload_.statements_per_transaction();
    volume_.add_figures(1e9 * transactions / tally.elapsed_ns, report);
  }

 private:
  sim::Task release_row(Worker& backend) {
    const auto row = std::exchange(held_rows_[backend.client], std::nullopt);
    return row ? row_locks_.release(backend, *row) : sim::Task{};
  }

  const Workload& workload_;
  Volume volume_;
  bool is_flushed_;
  WalFlusher flusher_;
  RowLocks row_locks_;
  std::vector<std::optional<std::uint64_t>> held_rows_;
};

class Wal : public Feature {
 public:
  Wal(const Scenario& scenario, const Setup& setup, bool is_logical)
      : setup_(setup),
        statements_(setup.workload.statements_per_transaction()),
        volume_(setup.workload.writes, setup.workload.commits(), setup.rules, is_logical),
        flush_ns_(scenario.is_on(kFsync) ? 1e6 * scenario.number(kWalFlushMs) : 0) {}

  std::unique_ptr<Hooks> attach(Host& /*host*/) const override {
    return std::make_unique<WalHooks>(setup_, volume_, flush_ns_);
  }

  void add_demand(const Load& load, Demand& demand) const override {
    demand.usage.cpu_ns[Cause::kLogicalWal] +=
        load.slowdown * volume_.extra_ns(load.costs) / statements_;
    const double commits = setup_.workload.commits() / statements_;
    const double others = (load.clients - 1) / load.clients;
    // A commit that meets a flush waits for its rest, and then for one of its own.
    const double meets_flush =
        std::min(1.0, load.statements_per_ns * commits * flush_ns_ * others * 2);
    const double between_ns = (load.statement_ns + load.network_ns) / commits;
    const double wait_ns =
        flush_ns_ + (meets_flush * std::max(flush_ns_ / 2, flush_ns_ - between_ns));
    demand.usage.asleep_ns[Cause::kOwnWork] += commits * wait_ns;
    if (setup_.workload.locked_rows == 0) return;

    // The holder queues for a vCPU before each of its remaining statements.
    const double remaining = statements_ - 1 - setup_.workload.locking_step;
    const double turn_ns = load.statement_ns + demand.usage.cpu_ns.sum() + load.network_ns;
    const double hold_ns = (remaining * turn_ns) + wait_ns;
    const double row_ns = hold_ns / statements_ / static_cast<double>(setup_.workload.locked_rows);
    const double utilization = load.statements_per_ns * row_ns * others;
    demand.usage.asleep_ns[Cause::kOwnWork] +=
        hold_ns / statements_ * utilization * stretch(utilization);
  }

  void report(const Load& load, Report& report) const override {
    volume_.add_figures(1e9 * load.statements_per_ns / statements_, report);
  }

 private:
  const Setup& setup_;
  double statements_;
  Volume volume_;
  double flush_ns_;
};

std::unique_ptr<const Feature> make_wal(const Scenario& scenario, const Setup& setup,
                                        bool is_logical) {
  scenario.refuse_without(kWalFlushMs, kFsync);
  if (is_logical && !setup.rules.has_logical_wal) {
    throw InputError("wal_level logical needs pg_version 9.4 or later");
  }
  if (setup.workload.writes.bytes > 0) return std::make_unique<Wal>(scenario, setup, is_logical);
  if (is_logical || scenario.is_on(kFsync)) {
    throw InputError(
        "wal_level and fsync need a workload whose writes are known: tpcb-like, createtable, "
        "altertable or createfunction");
  }
  return nullptr;
}

}  // namespace

FeatureKind wal_kind() {
  static constexpr std::array kParameters{&kWalLevel, &kFsync, &kWalFlushMs};
  static constexpr std::array kOfTheBaseToo{&kFsync, &kWalFlushMs};
  return {.parameters = kParameters,
          .advisable = kOfTheBaseToo,
          .make =
              [](const Scenario& scenario, const Setup& setup, const Context& /*context*/) {
                return make_wal(scenario, setup, scenario.text(kWalLevel) == "logical");
              },
          .make_bare = [](const Scenario& scenario,
                          const Setup& setup) { return make_wal(scenario, setup, false); }};
}

}  // namespace pgstatsim
