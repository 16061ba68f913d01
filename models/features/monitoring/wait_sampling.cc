// pg_wait_sampling. Statements only note their query id. One worker wakes each period and visits
// every process slot, while it holds ProcArrayLock shared, so that commits of writes wait.

#include <algorithm>
#include <array>

#include "base/wording.h"
#include "models/features/monitoring/shared/costs.h"
#include "models/features/monitoring/shared/settings.h"
#include "models/features/monitoring/shared/statements.h"

namespace pgstatsim::wait_sampling {
namespace {

using namespace monitoring;

constexpr Parameter period(std::string_view name, std::string_view setting, std::string_view help) {
  return {.name = name,
          .unit = "ms",
          .default_value = "10",
          .min = 1,
          .max = kLargestInteger,
          .help = help,
          .setting = setting};
}

constexpr Parameter kLoaded = library("pg_wait_sampling", "Whether pg_wait_sampling is loaded.");
constexpr Parameter kProfilePeriod =
    period("pg_wait_sampling_profile_period", "pg_wait_sampling.profile_period",
           "How often pg_wait_sampling samples wait events for its profile.");
constexpr Parameter kHistoryPeriod =
    period("pg_wait_sampling_history_period", "pg_wait_sampling.history_period",
           "How often pg_wait_sampling samples wait events for its history.");

constexpr Cost kSampleStartNs = cpu_cost(
    "sample_start_ns", "ns",
    "Waking the worker of pg_wait_sampling by a timer, with cold CPU caches.", {7600, kOnIceLake});
constexpr Cost kSampleSlotNs =
    cpu_cost("sample_slot_ns", "ns", "That worker's look at one process slot, used or not.",
             {22, kOnIceLake});
constexpr Cost kSampleProcessNs =
    cpu_cost("sample_process_ns", "ns",
             "Noting a live process in the history and the profile of pg_wait_sampling.", {150});

constexpr Cause kSampling{.name = "pg_wait_sampling",
                          .words = "the work of pg_wait_sampling",
                          .label = "pg_wait_sampling"};

/// Background processes and workers have slots too.
constexpr double kOtherSlots = 30;
constexpr double kOtherProcesses = 6;

/// Its hooks only store a number.
constexpr double kShareOfHooks = 0.5;

class WaitSampling : public PerStatement {
 public:
  explicit WaitSampling(const FeatureInputs& inputs)
      : PerStatement(inputs.setup),
        periods_ms_{{{&kProfilePeriod, inputs.scenario.number(kProfilePeriod)},
                     {&kHistoryPeriod, inputs.scenario.number(kHistoryPeriod)}}},
        period_ns_(1e6 * std::min(periods_ms_[0].second, periods_ms_[1].second)),
        slots_(max_connections(inputs) + kOtherSlots),
        processes_(connections(inputs) + kOtherProcesses) {}

  std::string_view name() const override { return kLoaded.name; }

  /// The worker takes a vCPU, and a commit that meets it waits for the rest of its visit.
  void finish(const Drive& drive, Outcome& outcome) const override {
    const Costs& costs = setup().machine.costs;
    const double held_share = hold_ns() / (hold_ns() + period_ns_);
    const double busy_share = held_share * (1 + (costs[kSampleStartNs] / hold_ns()));
    const double stall_ns = commits_per_transaction() * held_share * mean_rest_ns(hold_ns());
    if (!drive.rate_tps) {
      const int vcpus = setup().topology.vcpus;
      const double taken_share = setup().clients >= vcpus ? std::min(busy_share, 0.5) / vcpus : 0;
      const double stalled_share =
          std::min(stall_ns * outcome.tps / 1e9 / setup().clients, held_share / 2);
      outcome.scale_throughput((1 - taken_share) * (1 - stalled_share));
    }
    Usage::Line& line = outcome.per_transaction.line(kSampling);
    line.cpu_ns += busy_share * 1e9 / outcome.tps;
    line.asleep_ns += stall_ns;
  }

  Burden burden(const Outcome& /*outcome*/) const override {
    if (commits_per_transaction() == 0) return {};
    return {.pause_ms = hold_ns() / 1e6, .pauses_per_s = 1e9 / (period_ns_ + hold_ns())};
  }

  std::vector<Dial> dials() const override {
    constexpr double kCalmPeriodMs = 100;
    std::vector<Dial> dials;
    const std::string calm = exact_number(kCalmPeriodMs);
    for (const auto& [setting, ms] : periods_ms_) {
      if (ms >= kCalmPeriodMs) continue;
      if (dials.empty()) {
        dials.push_back({setting, {calm}, "short waits are seen more rarely"});
      } else {
        dials[0].with.emplace_back(setting->name, calm);
      }
    }
    dials.push_back(unloading(kLoaded, "wait events are no longer sampled"));
    return dials;
  }

 private:
  Steps steps(const Statements& statements) const override {
    return steps_of(statements.compute(
        kSampling, [&](const Call& call) { return kShareOfHooks * statements.hooks_ns(call); }));
  }

  /// A busy backend has written its slot since the last visit.
  double hold_ns() const {
    const Costs& costs = setup().machine.costs;
    return (slots_ * costs[kSampleSlotNs]) + (processes_ * costs[kSampleProcessNs]) +
           (setup().clients * setup().topology.transfer_from_any_ns(setup().busy_vcpus())) + 1;
  }

  /// Of transactions that have written.
  double commits_per_transaction() const {
    const Workload& workload = setup().workload;
    if (workload.writes.bytes > 0) return workload.commits();
    double writes = 0;
    for (const QueryGroup& group : workload.groups) {
      writes +=
          group.command == Command::kWrite && !group.is_nested ? group.calls_per_transaction : 0;
    }
    return writes;
  }

  std::array<std::pair<const Parameter*, double>, 2> periods_ms_;
  double period_ns_;
  double slots_;
  double processes_;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  if (!is_loaded(inputs.scenario, kLoaded)) return nullptr;
  return std::make_unique<WaitSampling>(inputs);
}

}  // namespace

FeatureRecord record() {
  return {.title = "pg_wait_sampling",
          .parameters = {&kLoaded, &kProfilePeriod, &kHistoryPeriod},
          .costs = {&kSampleStartNs, &kSampleSlotNs, &kSampleProcessNs},
          .causes = {&kSampling},
          .is_advisable = true,
          .make = make};
}

}  // namespace pgstatsim::wait_sampling
