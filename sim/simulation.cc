#include "sim/simulation.h"

#include <stdexcept>
#include <utility>

namespace pgstatsim::sim {

void Simulation::run(std::uint64_t max_events) {
  events_left_ = error_ ? 0 : max_events;
  while (events_left_ > 0 && !events_.empty()) {
    --events_left_;
    const Event event = events_.pop();
    Process& process = *processes_[event.ticket() & ((1U << kIdBits) - 1)];
    if (process.ticket_ != event.ticket()) continue;  // Cancelled or replaced.
    process.ticket_ = 0;
    now_ = event.time();
    process.resume_point_.resume();
  }
  stop();
  if (error_) std::rethrow_exception(error_);
}

void Simulation::fail(std::exception_ptr error) {
  if (!error_) error_ = std::move(error);
  stop();
}

Process::Process(Simulation& simulation)
    : simulation_(simulation), id_(simulation.processes_.size()) {
  if ((id_ >> Simulation::kIdBits) != 0) throw std::length_error("too many simulated processes");
  simulation.processes_.push_back(this);
}

}  // namespace pgstatsim::sim
