// What wal_level = logical adds to the WAL of a transaction.

#include "models/feature/feature.h"
#include "models/features/wal/volume.h"
#include "models/postgres/too_old.h"

namespace pgstatsim::logical_wal {
namespace {

constexpr Parameter kWalLevel{.name = "wal_level",
                              .kind = Parameter::Kind::kChoice,
                              .default_value = "replica",
                              .choices = "replica|logical",
                              .help =
                                  "PostgreSQL's wal_level. With logical, the workload must be "
                                  "tpcb-like, createtable, altertable or createfunction."};

constexpr Cost kWalRecordNs =
    cpu_cost("wal_record_ns", "ns", "Assembling and inserting a small WAL record.", {300});

constexpr Cause kLogicalWal{
    .name = "logical_wal", .words = "the extra records of logical WAL", .label = "logical WAL"};

/// The sizes that differ between the WAL's format before 9.5 and since.
struct Format {
  double command_id_record_bytes;
  double database_in_commit_bytes;
};
constexpr Format kOldFormat{.command_id_record_bytes = 72, .database_in_commit_bytes = 20};
constexpr Format kCompactFormat{.command_id_record_bytes = 64, .database_in_commit_bytes = 8};

/// An update ends one version of a row and makes another.
constexpr double kRowVersionsPerUpdate = 2;

constexpr double kInvalidationBytes = 16;

/// A header of 30 bytes, and the padding to a multiple of 8.
constexpr double kInvalidationRecordBytes = 34;

/// Every page of 8,192 bytes has a header of 24.
constexpr double kPageOverhead = 8192.0 / (8192 - 24);

class LogicalWal : public Feature {
 public:
  explicit LogicalWal(const Setup& setup)
      : commits_(setup.workload.commits()), plain_bytes_(wal::plain_bytes(setup)) {
    const Writes& writes = setup.workload.writes;
    const Format& format = setup.rules.has_compact_wal ? kCompactFormat : kOldFormat;
    // Decoding needs the command id of every version of a catalog row that changes.
    records_ =
        writes.catalog_inserts_and_deletes + (kRowVersionsPerUpdate * writes.catalog_updates);
    bytes_ = (records_ * format.command_id_record_bytes) + writes.omitted_row_bytes;
    // A commit record names the database, as one with invalidations does anyway.
    if (writes.invalidations == 0) bytes_ += commits_ * format.database_in_commit_bytes;
    if (setup.rules.logs_invalidations_early) {
      records_ += writes.invalidating_commands;
      bytes_ += (writes.invalidating_commands * kInvalidationRecordBytes) +
                (writes.invalidations * kInvalidationBytes);
    }
    bytes_ *= kPageOverhead;
  }

  std::string_view name() const override { return "wal_level"; }

  void write_steps(const Costs& costs, Script& script) const override {
    const double work_ns =
        (records_ * costs[kWalRecordNs]) + (bytes_ * costs.file_write_ns_per_byte);
    script.add(Hook::kCommit, compute(kLogicalWal, work_ns / commits_));
  }

  void finish(const Drive& /*drive*/, Outcome& outcome) const override {
    outcome.report[wal::kExtraPct] = 100 * bytes_ / plain_bytes_;
  }

 private:
  double commits_;  // These four are of a transaction, and the last two are what logical adds.
  double plain_bytes_;
  double records_ = 0;
  double bytes_ = 0;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  if (inputs.scenario.text(kWalLevel) != "logical") return nullptr;
  if (!inputs.setup.rules.has_logical_wal) {
    refuse_too_old(inputs.scenario, "wal_level logical", "9.4");
  }
  if (wal::plain_bytes(inputs.setup) == 0) wal::refuse_unknown_writes("wal_level");
  return std::make_unique<LogicalWal>(inputs.setup);
}

}  // namespace

FeatureRecord record() {
  return {.title = "Logical WAL",
          .parameters = {&kWalLevel},
          .costs = {&kWalRecordNs},
          .causes = {&kLogicalWal},
          .make = make};
}

}  // namespace pgstatsim::logical_wal
