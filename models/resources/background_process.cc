#include "models/resources/background_process.h"

#include <algorithm>
#include <utility>

namespace pgstatsim {
namespace {

/// A message is over long before a statement is, so the process slows no sibling thread.
constexpr int kBackgroundDemandVcpus = 0;

/// On a busy machine the vCPU goes to the process, and then back to a backend.
constexpr double kSwitchesPerWake = 2;

}  // namespace

BackgroundProcess::BackgroundProcess(Host& host, const Cause& cause)
    : account_(host.account(cause)),
      process_(host, kBackgroundDemandVcpus),
      life_(live(process_)) {}

sim::Task BackgroundProcess::wake(Worker& backend) {
  if (!std::exchange(is_asleep_, false)) co_return;
  const Costs& costs = backend.costs();
  backend.spend(account_, costs.wake_post_ns);
  if (backend.cpu().has_idle_vcpu())
    backend.spend_stalled(account_, costs.kick_ns(backend.host().mean_transfer_ns));
  co_await backend.run();
  co_await backend.wake(process_);
}

sim::Task BackgroundProcess::live(Worker& process) {
  for (;;) {
    co_await process.block();
    do {
      while (has_work()) co_await do_some_work(process);
      process.spend(account_, process.costs().sleep_ns);
      co_await process.run();
    } while (has_work());
    is_asleep_ = true;
  }
}

BackgroundProcess::Wakes BackgroundProcess::mean_wakes(const Load& load, double messages_per_ns,
                                                       double service_ns) {
  const Costs& costs = load.costs;
  const double sleep_ns = load.slowdown * costs.sleep_ns;
  const double waking_ns =
      costs.context_switch_ns + (load.idle_chance * costs.idle_wake_ns) + sleep_ns;
  // A message finds it asleep between its busy periods, as in a queue with a set-up time.
  const double chance =
      std::max(0.0, 1 - (messages_per_ns * service_ns)) / (1 + (messages_per_ns * waking_ns));
  return {.chance = chance,
          .waker_ns = chance * ((load.slowdown * costs.wake_post_ns) +
                                (load.idle_chance * costs.kick_ns(load.transfer_ns))),
          .own_ns = chance * ((kSwitchesPerWake * costs.context_switch_ns) + sleep_ns)};
}

}  // namespace pgstatsim
