#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "models/feature/feature.h"

namespace pgstatsim {

/// Runs `routines` one after another. Most return without waiting, and then no coroutine is needed
/// to call the next.
sim::Task run_in_order(std::span<const Routine> routines, Worker& backend, Statement statement);

/// The features of one simulated server: their steps, bound to its resources and mechanisms.
class Routines {
 public:
  /// `features` and `host` must outlive it.
  Routines(const Features& features, Host& host, int clients, double work_scale);

  sim::Task run(Hook hook, Worker& backend, Statement statement) const {
    const std::vector<Routine>& routines = by_hook_[static_cast<std::size_t>(hook)];
    return routines.empty() ? sim::Task{} : run_in_order(routines, backend, statement);
  }

  std::vector<Episode*> episodes() const;
  void report(const Tally& tally, Report& report) const;

 private:
  class Binder;

  ResourceSet resources_;
  std::vector<std::pair<const Feature*, std::unique_ptr<Mechanism>>> mechanisms_;
  std::array<std::vector<Routine>, kHooks> by_hook_;
};

}  // namespace pgstatsim
