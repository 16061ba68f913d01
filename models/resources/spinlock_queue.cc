#include "models/resources/spinlock_queue.h"

namespace pgstatsim::spinlock_queue {
namespace {

/// The share of the time that others would hold the busiest lock, if none had to wait.
double offered_share(const Load& load, const Use& use) {
  return load.statements_per_ns * use.hottest_per_statement() * use.hold_ns * load.other_share();
}

}  // namespace

void add_waits(const Load& load, const Resource& lock, const Use& use, Demand& demand) {
  if (use.hottest_per_statement() == 0 || load.vcpus < 2) return;
  demand.usage.line(causes::kSpinning, &lock).cpu_ns +=
      use.per_statement * use.spread.mean_per_busiest() *
      queue_wait_ns(use.hold_ns, offered_share(load, use));
  demand.add_serial(use.hottest_per_statement() * use.hold_ns, causes::kSpinning, lock);
  if (use.hottest_per_statement() * use.hold_ns <= demand.hot_lock.held_ns()) return;
  demand.hot_lock = {.resource = &lock,
                     .passes_per_statement = use.hottest_per_statement(),
                     .hold_ns = use.hold_ns};
}

double busy_chance(const Load& load, const Use& use) {
  // Erlang's loss formula for one server.
  const double offered = offered_share(load, use);
  return use.spread.mean_per_busiest() * offered / (1 + offered);
}

}  // namespace pgstatsim::spinlock_queue
