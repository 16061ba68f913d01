#include "models/engines/simulated/body.h"

#include <utility>

namespace pgstatsim {

Body::Stage& Body::open_stage() {
  return stages_.empty() || stages_.back().routine ? stages_.emplace_back() : stages_.back();
}

void Body::add_charge(Account account, const Amount& compute_ns, const Amount& stall_ns) {
  std::vector<Charge>& charges = open_stage().charges;
  if (charges.empty() || charges.back().account != account) {
    charges.push_back({.account = account, .compute_ns = 0, .stall_ns = 0});
  }
  charges.back().compute_ns += compute_ns;
  charges.back().stall_ns += stall_ns;
}

void Body::add_routine(Routine routine) { open_stage().routine = std::move(routine); }

sim::Task Body::run_from(std::size_t first, Worker& backend, Statement statement) const {
  for (auto stage = stages_.begin() + static_cast<std::ptrdiff_t>(first); stage != stages_.end();) {
    for (const Charge& charge : stage->charges) {
      backend.spend_stalled(charge.account, backend.time_ns(charge.compute_ns.of(statement.group),
                                                            charge.stall_ns.of(statement.group)));
    }
    const Routine& routine = stage->routine;
    if (++stage == stages_.end()) return routine ? routine(backend, statement) : sim::Task{};
    sim::Task task = routine(backend, statement);
    if (task.await_ready()) continue;
    return finish(std::move(task), static_cast<std::size_t>(stage - stages_.begin()), backend,
                  statement);
  }
  return {};
}

sim::Task Body::finish(sim::Task waiting, std::size_t next, Worker& backend,
                       Statement statement) const {
  co_await waiting;
  co_await run_from(next, backend, statement);
}

}  // namespace pgstatsim
