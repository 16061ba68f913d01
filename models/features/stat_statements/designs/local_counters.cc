#include <utility>

#include "models/features/stat_statements/designs/policies.h"

namespace pgstatsim::pgss {
namespace {

class LocalCounters : public Store {
 public:
  LocalCounters(const Module& module, std::unique_ptr<const Store> shared)
      : module_(module), shared_(std::move(shared)) {}

  sim::Task store(SharedTable& table, Worker& backend, StoreCall call) const override {
    // A run is far shorter than a flush interval, so each call stands for a flush by chance.
    const double flush_chance =
        module_.shared_call_share(call.statement.group, backend.statements_per_ns());
    // Sampling draws its lot for the key itself, and this one must not depend on that.
    if (backend.lot(~call.statement.key) < flush_chance) {
      call.calls /= flush_chance;
      return shared_->store(table, backend, call);
    }
    if (call.counts) table.count_locally(backend);
    // A whole batch may pass without a call that reaches the table.
    return table.stage_if_due(backend);
  }

  Steps on_average(const MeanTable& table) const override {
    return steps_of(Step{step::ByRate{[this, table](double own_statements_per_ns) {
      MeanTable at_rate = table;
      at_rate.calls = MeanCalls(module_, own_statements_per_ns);
      Steps steps = shared_->on_average(at_rate);
      steps.push_back(spend(kHits, table.costs.counting_locally(), at_rate.calls.local_counts));
      return steps;
    }}});
  }

 private:
  const Module& module_;
  std::unique_ptr<const Store> shared_;
};

}  // namespace

std::unique_ptr<const Store> with_local_counters(const Module& module,
                                                 std::unique_ptr<const Store> shared) {
  return std::make_unique<LocalCounters>(module, std::move(shared));
}

}  // namespace pgstatsim::pgss
