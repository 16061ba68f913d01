#pragma once

#include <algorithm>
#include <string_view>

#include "base/scenario.h"
#include "models/feature/outcome.h"
#include "models/postgres/setup.h"

/// What a DBA would see of a server, in top and in pg_stat_activity.
namespace pgstatsim {

inline double cpu_pct_of(const Setup& setup, const Outcome& outcome) {
  return std::min(
      100.0, 100 * outcome.tps * outcome.per_transaction.cpu_ns() / 1e9 / setup.topology.vcpus);
}

/// Times of a transaction. The statements' own waits are none of the other kinds, and stand apart.
struct WaitEvents {
  explicit WaitEvents(const Outcome& outcome) {
    const Usage& usage = outcome.per_transaction;
    own_waits_ns = usage.asleep_ns(&causes::kOwnWork);
    active_ns = std::max(std::max(usage.active_ns, usage.asleep_ns()) - own_waits_ns, 1.0);
    lwlock_ns = usage.asleep_ns(Resource::WaitEvent::kLwLock);
    spin_delay_ns = usage.asleep_ns(Resource::WaitEvent::kSpinDelay);
  }

  double lwlock_pct() const { return 100 * lwlock_ns / active_ns; }
  double spin_delay_pct() const { return 100 * spin_delay_ns / active_ns; }

  double own_waits_ns = 0;
  double active_ns = 0;
  double lwlock_ns = 0;
  double spin_delay_ns = 0;
};

void add_wait_events(const Outcome& outcome, Report& report);

/// Warns where far more backends were seen in a wait event than the report's figures explain.
void check_observed_shares(const Scenario& scenario, Report& report);

/// Whether a warning is one of those, for a caller that has more to say about them.
bool warns_of_observed_share(std::string_view warning);

}  // namespace pgstatsim
