// The commit path of workloads that write: row locks, and the flush of the WAL. A server without
// statistics has those too, so they count as own work.

#include "models/feature/feature.h"
#include "models/features/wal/volume.h"

namespace pgstatsim::commit_path {
namespace {

constexpr Parameter kFsync{.name = "fsync",
                           .kind = Parameter::Kind::kSwitch,
                           .default_value = "off",
                           .help =
                               "Whether commits wait for a flush of the WAL. It needs a built-in "
                               "workload that writes, such as tpcb-like."};
constexpr Parameter kWalFlushMs{
    .name = "wal_flush_ms",
    .unit = "ms",
    .default_value = "1",
    .min = 0.001,
    .max = 1000,
    .help = "How long one flush of the WAL takes, as pg_test_fsync reports it."};

constexpr Resource kWalFlush{
    .name = "wal_flush", .words = "a flush of the WAL", .cause = &causes::kOwnWork};
constexpr Resource kRowLock{
    .name = "row_lock", .words = "a locked row", .cause = &causes::kOwnWork};

class CommitPath : public Feature {
 public:
  CommitPath(const Scenario& scenario, const Setup& setup)
      : setup_(setup),
        flush_ns_(scenario.is_on(kFsync) ? 1e6 * scenario.number(kWalFlushMs) : 0),
        locks_a_row_(Amount::by_index(setup.workload, [&](std::size_t group) {
          return group == setup.workload.locking_step ? 1 : 0;
        })) {}

  void write_steps(const Costs& /*costs*/, Script& script) const override {
    if (flush_ns_ > 0) script.add(Hook::kCommit, Step{step::Flush{&kWalFlush, flush_ns_}});
    const Workload& workload = setup_.workload;
    if (workload.locked_rows == 0) return;
    const double later_statements =
        workload.statements_per_transaction() - 1 - workload.locking_step;
    script.add(
        Hook::kExecute,
        repeat(locks_a_row_,
               steps_of(Step{step::LockRow{&kRowLock, workload.locked_rows, later_statements}})));
    for (const Hook hook : {Hook::kCommit, Hook::kDisconnect}) {
      script.add(hook, Step{step::ReleaseRow{&kRowLock}});
    }
  }

  void finish(const Drive& /*drive*/, Outcome& outcome) const override {
    // This also makes the extra share 0 where logical WAL has not set it.
    const double bytes = wal::plain_bytes(setup_) * (1 + (outcome.report[wal::kExtraPct] / 100));
    outcome.report[wal::kBytesPerTransaction] = bytes;
    outcome.report[wal::kBytesPerS] = outcome.tps * bytes;
  }

 private:
  const Setup& setup_;
  double flush_ns_;
  Amount locks_a_row_;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  inputs.scenario.refuse_without(kWalFlushMs, kFsync);
  if (wal::plain_bytes(inputs.setup) > 0) {
    return std::make_unique<CommitPath>(inputs.scenario, inputs.setup);
  }
  if (inputs.scenario.is_on(kFsync)) wal::refuse_unknown_writes("fsync");
  return nullptr;
}

}  // namespace

FeatureRecord record() {
  return {.title = "Commits",
          .parameters = {&kFsync, &kWalFlushMs},
          .resources = {&kWalFlush, &kRowLock},
          .figures = {&wal::kBytesPerTransaction, &wal::kBytesPerS, &wal::kExtraPct},
          .is_advisable = true,
          .make_own_work = make};
}

}  // namespace pgstatsim::commit_path
