#pragma once

#include <array>
#include <memory>
#include <vector>

#include "models/engines/simulated/body.h"
#include "models/feature/feature.h"

namespace pgstatsim {

/// The features of one simulated server: their steps, bound to its resources and mechanisms.
class Routines {
 public:
  /// `features` and `host` must outlive it.
  Routines(const Features& features, Host& host, int clients, double work_scale);

  PGSTATSIM_INLINE sim::Task run(Hook hook, Worker& backend, Statement statement) const {
    const Body& body = by_hook_[static_cast<std::size_t>(hook)];
    return body.is_empty() ? sim::Task{} : body.run(backend, statement);
  }

  std::vector<Episode*> episodes() const;
  std::size_t size_bytes() const;
  void report(const Tally& tally, Report& report) const;

 private:
  class Binder;

  ResourceSet resources_;
  std::vector<std::pair<const Feature*, std::unique_ptr<Mechanism>>> mechanisms_;
  std::array<Body, kHooks> by_hook_;
};

}  // namespace pgstatsim
