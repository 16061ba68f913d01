// A feature that the user describes: when it fires, and what it then does.

#include "models/feature/feature.h"
#include "models/resources/shared_file.h"

namespace pgstatsim::custom_feature {
namespace {

using enum Parameter::Kind;

constexpr Parameter kFires{.name = "custom_fires",
                           .kind = kChoice,
                           .default_value = "never",
                           .choices = "never|statement|transaction|socket",
                           .help =
                               "When a statistics feature of your own runs: for each statement, "
                               "each transaction, or each socket call."};
constexpr Parameter kRatio{
    .name = "custom_ratio",
    .unit = "share",
    .default_value = "1",
    .max = 1,
    .help = "The share of those occasions on which your feature does its work."};
constexpr Parameter kCpuNs{.name = "custom_cpu_ns",
                           .unit = "ns",
                           .default_value = "0",
                           .max = 1e9,
                           .help = "The CPU time that your feature takes outside any lock."};
constexpr Parameter kLock{.name = "custom_lock",
                          .kind = kChoice,
                          .default_value = "none",
                          .choices = "none|spinlock|shared|exclusive",
                          .help =
                              "The one global lock that your feature takes: a spinlock, or an "
                              "LWLock in shared or exclusive mode."};
constexpr Parameter kHoldNs{
    .name = "custom_hold_ns",
    .unit = "ns",
    .default_value = "50",
    .max = 1e9,
    .help = "The CPU time that your feature takes while it holds that lock."};
constexpr Parameter kWriteBytes{.name = "custom_write_bytes",
                                .kind = kInteger,
                                .unit = "bytes",
                                .default_value = "0",
                                .max = 1e8,
                                .help =
                                    "How much your feature appends to one shared file each time, "
                                    "after it has released the lock."};
constexpr Parameter kSendBytes{
    .name = "custom_send_bytes",
    .kind = kInteger,
    .unit = "bytes",
    .default_value = "0",
    .max = 65'000,
    .help = "How much your feature sends over UDP to a background process of its own each time."};

constexpr Cause kCustom{.name = "custom", .words = "your own feature", .label = "your feature"};

constexpr Resource kLwLock{.name = "custom_lwlock",
                           .words = "the LWLock of your own feature",
                           .cause = &kCustom,
                           .wait_event = Resource::WaitEvent::kLwLock};
constexpr Resource kSpinLock{.name = "custom_spinlock",
                             .words = "the spinlock of your own feature",
                             .cause = &kCustom,
                             .wait_event = Resource::WaitEvent::kSpinDelay};
constexpr Resource kFile{
    .name = "custom_file", .words = "the file of your own feature", .cause = &kCustom};
constexpr Receiver kReceiver{
    {.name = "custom_socket", .words = "the socket of your own feature", .cause = &kCustom}};

constexpr Figure kMessagesPerS{
    .name = "custom_messages_per_s",
    .unit = Unit::kPerSecond,
    .meaning = "The messages that your feature sends to its background process.",
    .scaling = Figure::Scaling::kWithThroughput,
    .text = {.row = "Your messages"}};
constexpr Figure kDroppedPct{
    .name = "custom_dropped_pct",
    .unit = Unit::kPercent,
    .meaning = "The share of those messages that is dropped because the socket is full.",
    .text = {.row = "Your messages", .phrase = "{} dropped", .if_zero = "none dropped"}};
constexpr Figure kWrittenBytesPerS{.name = "custom_written_bytes_per_s",
                                   .unit = Unit::kBytesPerSecond,
                                   .meaning = "How much your feature appends to its file.",
                                   .scaling = Figure::Scaling::kWithThroughput,
                                   .text = {.row = "Your file", .phrase = "grows by {}"}};

class CustomFeature : public Feature {
 public:
  CustomFeature(const Scenario& scenario, const Setup& setup)
      : lock_(scenario.text(kLock)),
        cpu_ns_(scenario.number(kCpuNs)),
        hold_ns_(scenario.number(kHoldNs)),
        write_bytes_(scenario.number(kWriteBytes)),
        send_bytes_(scenario.number(kSendBytes)),
        chance_(scenario.number(kRatio) *
                Amount::by_group(setup.workload,
                                 [](const QueryGroup& group) { return !group.is_nested; })) {
    const Workload& workload = setup.workload;
    double occasions = workload.statements_per_transaction();
    if (scenario.text(kFires) == "transaction") {
      hook_ = Hook::kCommit;
      occasions = workload.commits();
    } else if (scenario.text(kFires) == "socket") {
      hook_ = Hook::kSocket;
      occasions *= workload.socket_operations_per_statement() * setup.round_trips_per_statement();
    }
    firings_per_transaction_ = scenario.number(kRatio) * occasions;
  }

  std::string_view name() const override { return kCustom.name; }

  void write_steps(const Costs& costs, Script& script) const override {
    Steps steps = steps_of(compute(kCustom, cpu_ns_));
    if (lock_ == "spinlock") {
      // Its data lies in the lock's own line.
      steps.push_back(spin(kSpinLock, {.compute_ns = hold_ns_, .transfers = 1}));
    } else if (lock_ != "none") {
      steps.push_back(hold(kLwLock, lock_ == "shared" ? LockMode::kShared : LockMode::kExclusive,
                           steps_of(compute(kCustom, hold_ns_))));
    }
    if (write_bytes_ > 0)
      steps.push_back(take_turn(kFile, shared_file::writing(costs, write_bytes_)));
    if (send_bytes_ > 0) steps.push_back(send(kReceiver, send_bytes_));
    script.add(hook_, repeat(chance_, std::move(steps)));
  }

  void finish(const Drive& /*drive*/, Outcome& outcome) const override {
    outcome.report[kWrittenBytesPerS] = outcome.tps * firings_per_transaction_ * write_bytes_;
    if (send_bytes_ == 0) return;
    outcome.report[kMessagesPerS] = outcome.per_s(kReceiver.messages);
    outcome.report[kDroppedPct] = 100 * kReceiver.dropped_share(outcome.counts_per_transaction);
  }

  Burden burden(const Outcome& outcome) const override {
    return {.written_bytes_per_s = outcome.report.of(kWrittenBytesPerS)};
  }

 private:
  Hook hook_ = Hook::kExecute;
  std::string lock_;
  double cpu_ns_;
  double hold_ns_;
  double write_bytes_;
  double send_bytes_;
  Amount chance_;
  double firings_per_transaction_ = 0;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  const Scenario& scenario = inputs.scenario;
  for (const Parameter* other : {&kRatio, &kCpuNs, &kLock, &kHoldNs, &kWriteBytes, &kSendBytes}) {
    scenario.refuse_without(*other, kFires);
  }
  scenario.refuse_without(kHoldNs, kLock);
  if (scenario.text(kFires) == "never") return nullptr;
  return std::make_unique<CustomFeature>(scenario, inputs.setup);
}

}  // namespace

FeatureRecord record() {
  return {.title = "A feature of your own",
          .parameters = {&kFires, &kRatio, &kCpuNs, &kLock, &kHoldNs, &kWriteBytes, &kSendBytes},
          .causes = {&kCustom},
          .resources = {&kLwLock, &kSpinLock, &kFile, &kReceiver.socket},
          .figures = {&kMessagesPerS, &kDroppedPct, &kWrittenBytesPerS},
          .make = make};
}

}  // namespace pgstatsim::custom_feature
