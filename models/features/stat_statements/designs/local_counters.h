#pragma once

#include <cstdint>
#include <vector>

#include "models/features/stat_statements/module/module.h"
#include "models/resources/worker.h"
#include "workloads/statement_source.h"

namespace pgstatsim::pgss {

enum class Route : std::uint8_t { kUnsampled, kLocal, kShared };

/// Says what sampling and local counters make of each statement, the same at all of its hooks.
class Router {
 public:
  explicit Router(const Module& module);

  Route route_of(Worker& backend, Statement statement) {
    return decisions_.empty() ? Route::kShared : decide(backend, statement).route;
  }

  /// The calls that a statement brings to the table.
  double calls_of(Worker& backend, Statement statement) {
    return decisions_.empty() ? 1 : decide(backend, statement).calls;
  }

 private:
  struct Decision {
    std::uint64_t statement = 0;
    std::uint64_t key = 0;
    Route route = Route::kShared;
    double calls = 1;
  };

  const Decision& decide(Worker& backend, Statement statement);

  const Module& module_;
  // For each client its top-level and its nested statement; empty if all go to the table.
  std::vector<Decision> decisions_;
};

}  // namespace pgstatsim::pgss
