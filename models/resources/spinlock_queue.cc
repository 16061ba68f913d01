#include "models/resources/spinlock_queue.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "models/resources/spinlock.h"

namespace pgstatsim::spinlock_queue {
namespace {

/// Chance alone gathers about this many spinners now and then.
constexpr double kChanceCrowd = 10;

/// Each further sleep of a spinner is from one to two times as long as its last.
constexpr double kMeanSleepGrowth = 1.5;

/// The search for the crowd's size goes down in such steps, and then halves the last.
constexpr double kShrink = 0.85;
constexpr int kHalvings = 24;

double crowded_serial_ns(const Load& load, const Use& use, double crowd) {
  return use.hottest_per_statement() *
         (use.hold_ns + (SpinLocks::fight_transfers(load.costs, crowd) * load.transfer_ns));
}

/// The time a statement needs of a spinlock once a crowd has formed and stays; none if it melts.
std::optional<double> collapsed_serial_ns(const Load& load, const Use& use, double other_ns) {
  const auto serial_ns = [&](double crowd) { return crowded_serial_ns(load, use, crowd); };
  // The vCPUs or the clients that are left over when `crowd` spin.
  const auto spare = [&](double crowd) {
    const double working = other_ns / serial_ns(crowd);
    const double tries_out =
        std::exp(-SpinLocks::kMostSpins * load.costs.pause_ns / (use.hold_ns * crowd));
    const double sleep_ns =
        SpinLocks::kFirstSleepNs * tries_out * stretch(kMeanSleepGrowth * tries_out);
    const double away =
        ((use.hottest_per_statement() * sleep_ns) + load.away_ns) / serial_ns(crowd);
    return std::min(load.vcpus, load.clients - away) - working - crowd;
  };
  double crowd = load.vcpus;
  while (spare(crowd * kShrink) < 0) {
    crowd *= kShrink;
    if (crowd < 1) return std::nullopt;
  }
  double width = crowd * (1 - kShrink);
  for (int halving = 0; halving < kHalvings; ++halving) {
    width /= 2;
    if (spare(crowd - width) < 0) crowd -= width;
  }
  return serial_ns(crowd);
}

/// The share of the time that others would hold the busiest lock, if none had to wait.
double offered_share(const Load& load, const Use& use) {
  return load.statements_per_ns * use.hottest_per_statement() * use.hold_ns * load.other_share();
}

}  // namespace

void add_waits(const Load& load, const Resource& lock, const Use& use, Demand& demand) {
  if (use.hottest_per_statement() == 0 || load.vcpus < 2) return;
  const double other_ns = load.statement_ns + demand.usage.cpu_ns();
  demand.usage.line(causes::kSpinning, &lock).cpu_ns +=
      use.per_statement * use.spread.mean_per_busiest() *
      queue_wait_ns(use.hold_ns, offered_share(load, use));
  demand.add_serial(use.hottest_per_statement() * use.hold_ns, causes::kSpinning, lock);

  // A crowd gathers behind a preempted holder, or by chance when the lock is nearly saturated.
  const double gap_ns = std::max(other_ns / load.vcpus, (other_ns + load.away_ns) / load.clients);
  const double crowd = load.clients > load.vcpus ? load.vcpus : std::min(load.vcpus, kChanceCrowd);
  if (crowded_serial_ns(load, use, crowd) < gap_ns) return;
  if (const std::optional<double> serial_ns = collapsed_serial_ns(load, use, other_ns)) {
    demand.add_serial(*serial_ns, causes::kSpinning, lock);
  }
}

double busy_chance(const Load& load, const Use& use) {
  // Erlang's loss formula for one server.
  const double offered = offered_share(load, use);
  return use.spread.mean_per_busiest() * offered / (1 + offered);
}

}  // namespace pgstatsim::spinlock_queue
