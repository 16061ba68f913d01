// track_io_timing and track_wal_io_timing. Each call that reads, writes or syncs a file reads the
// clock twice. A buffer hit costs nothing, and a block from the kernel's cache counts as a read.

#include "models/features/monitoring/shared/settings.h"
#include "models/features/monitoring/shared/statements.h"
#include "models/features/wal/volume.h"

namespace pgstatsim::io_timing {
namespace {

using namespace monitoring;

constexpr Parameter kTrackIoTiming = on_or_off("track_io_timing", "track_io_timing", "off",
                                               "Whether reads and writes of data files are timed.");
constexpr Parameter kTrackWalIoTiming =
    on_or_off("track_wal_io_timing", "track_wal_io_timing", "off",
              "Whether writes and syncs of the WAL are timed.");
constexpr Parameter kBlocksRead{
    .name = "blocks_read",
    .unit = "blocks a query",
    .default_rule = "as the export or the plan shows, else none",
    .max = 1e9,
    .help = "How many blocks a query reads from outside shared_buffers, or writes out itself."};

constexpr Cause kIoTiming{
    .name = "io_timing", .words = "timing reads and writes", .label = "I/O timing"};

constexpr Doubt kBlocksDoubt{
    .name = "blocks",
    .warning =
        "nothing shows how many blocks the statements read, which widens the interval; give "
        "blocks_read, or an export with shared_blks_read"};

constexpr double kClockReadsPerCall = 2;

/// A commit writes the WAL and syncs it. A group of commits does that only once, so this is the
/// most.
constexpr double kWalCallsPerCommit = 2;

/// Where nothing shows the reads: an index's leaf and a table's block, or a scan of the kernel's
/// cache.
constexpr double kMostReadsOfALookup = 2;
constexpr double kLeastNsPerRead = 3000;

class IoTiming : public PerStatement {
 public:
  explicit IoTiming(const FeatureInputs& inputs)
      : PerStatement(inputs.setup),
        times_data_(inputs.scenario.is_on(kTrackIoTiming)),
        times_wal_(inputs.scenario.is_on(kTrackWalIoTiming)),
        blocks_read_(inputs.scenario.given_number(kBlocksRead)) {}

  std::string_view name() const override { return kIoTiming.name; }

  std::vector<const Doubt*> doubts() const override {
    if (times_data_ && !blocks_read_) return {&kBlocksDoubt};
    return {};
  }

  std::vector<Dial> dials() const override {
    std::vector<Dial> dials;
    if (times_wal_) {
      dials.push_back(
          {&kTrackWalIoTiming, {"off"}, "the WAL's writes and syncs are no longer timed"});
    }
    if (times_data_) {
      dials.push_back(
          {&kTrackIoTiming, {"off"}, "the views and EXPLAIN no longer show the time of reads"});
    }
    return dials;
  }

 private:
  Steps steps(const Statements& statements) const override {
    return steps_of(statements.compute(kIoTiming, [&](const Call& call) {
      const double calls =
          (times_data_ ? file_calls(call) : 0) + (times_wal_ ? wal_calls(call) : 0);
      return calls * kClockReadsPerCall * statements.costs.clock_read_ns;
    }));
  }

  double file_calls(const Call& call) const {
    const QueryGroup& group = call.group;
    // The counters of a nested statement are part of its caller's.
    if (group.is_nested) return 0;
    if (blocks_read_) return call.group.has_plan() ? *blocks_read_ : 0;
    if (group.execution.file_calls) return *group.execution.file_calls;
    if (setup().guess_for(kBlocksDoubt) != Guess::kHarsh || !call.group.has_plan()) return 0;
    return (kMostReadsOfALookup * group.shape.tables) +
           ((group.execute_ns.value_or(0) + call.unexplained_ns) / kLeastNsPerRead);
  }

  /// An export does not show its transactions, so each of its writes is taken to commit.
  double wal_calls(const Call& call) const {
    const Workload& workload = setup().workload;
    if (call.group.is_nested) return 0;
    if (wal::plain_bytes(setup()) == 0)
      return call.group.command == Command::kWrite ? kWalCallsPerCommit : 0;
    return kWalCallsPerCommit * workload.commits() / workload.statements_per_transaction();
  }

  bool times_data_;
  bool times_wal_;
  std::optional<double> blocks_read_;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  const Scenario& scenario = inputs.scenario;
  if (!scenario.is_on(kTrackIoTiming) && !scenario.is_on(kTrackWalIoTiming)) return nullptr;
  return std::make_unique<IoTiming>(inputs);
}

}  // namespace

FeatureRecord record() {
  return {.title = "I/O timing",
          .parameters = {&kTrackIoTiming, &kTrackWalIoTiming, &kBlocksRead},
          .causes = {&kIoTiming},
          .is_advisable = true,
          .make = make};
}

}  // namespace pgstatsim::io_timing
