#include "models/features/stat_statements/designs/local_counters.h"

namespace pgstatsim::pgss {

Router::Router(const Module& module) : module_(module) {
  if (module.design.sample_rate < 1 || module.design.flush_interval_ns > 0) {
    decisions_.resize(2 * static_cast<std::size_t>(module.setup.clients));
  }
}

const Router::Decision& Router::decide(Worker& backend, Statement statement) {
  const QueryGroup& queries = module_.setup.workload.groups[statement.group];
  Decision& decision = decisions_[(2 * backend.client) + (queries.is_nested ? 1 : 0)];
  if (decision.statement == backend.statements && decision.key == statement.key) {
    return decision;
  }
  // A run is far shorter than a flush interval, so each call stands for a flush by chance.
  const KeyTraffic& group = module_.traffic.groups[statement.group];
  const double shared_chance =
      module_.design.shared_call_share(backend.statements_per_ns() * group.calls_per_statement /
                                       (queries.is_per_client ? 1 : group.keys));
  sim::Random& random = backend.host().random;
  decision = {.statement = backend.statements, .key = statement.key, .calls = 1 / shared_chance};
  if (!random.chance(shared_chance)) decision.route = Route::kLocal;
  if (!random.chance(module_.design.sample_rate)) decision.route = Route::kUnsampled;
  return decision;
}

}  // namespace pgstatsim::pgss
