#include "models/resources/pipe.h"

#include <algorithm>
#include <cmath>

namespace pgstatsim {

Pipe::Pipe(Host& host, const Resource& resource)
    : BackgroundProcess(host, *resource.cause),
      waits_(host.account(*resource.cause, &resource)),
      mutex_(host, resource) {}

sim::Task Pipe::write(Worker& backend, const Message& message) {
  co_await backend.run();
  while (has_work() && buffered_bytes_ + message.bytes > kCapacityBytes) {
    blocked_.push(&backend);
    co_await backend.wait_for_post(waits_);
  }
  mutex_.take_turn(backend, message.writing);
  queued_.push(&message);
  buffered_bytes_ += message.bytes;
  co_await wake(backend);
  if (!blocked_.empty() && buffered_bytes_ + message.bytes <= kCapacityBytes) {
    co_await backend.post(*blocked_.pop(), waits_);
  }
}

sim::Task Pipe::do_some_work(Worker& process) {
  double bytes = 0;
  double work_ns = 0;
  const double read_ns = queued_.front()->read_ns;
  do {
    const Message& message = *queued_.pop();
    bytes += message.bytes;
    work_ns += message.consume_ns;
  } while (has_work() && bytes + queued_.front()->bytes <= kMostReadBytes);
  buffered_bytes_ -= bytes;
  // The kernel wakes one writer for a read, and that one wakes the next while there is room.
  if (!blocked_.empty()) co_await process.post(*blocked_.pop(), account());
  process.spend(account(), work_ns + (read_ns * std::ceil(bytes / kMostReadBytes)));
  co_await process.run();
}

void Pipe::Use::add(const Load& load, const Message& message, double per_statement) {
  messages += per_statement;
  service_ns += per_statement * load.slowdown * message.service_ns();
  read_ns += per_statement * load.slowdown * message.read_ns;
  turns.add(per_statement, load.time_ns(message.writing));
  writing_ns += per_statement * load.time_ns(message.writing);
}

void Pipe::add_demand(const Load& load, const Resource& resource, const Use& use, Demand& demand) {
  if (use.messages == 0) return;
  const Cause& cause = *resource.cause;
  const Wakes wakes =
      mean_wakes(load, load.statements_per_ns * use.messages, use.service_ns / use.messages);
  const double reader_ns =
      use.service_ns + (wakes.chance * use.read_ns) + (use.messages * wakes.own_ns);
  demand.usage.line(cause).cpu_ns +=
      use.writing_ns + (use.messages * wakes.waker_ns) + (load.has_spare_vcpu ? 0 : reader_ns);
  const double turn_wait_ns = use.turns.solve(load, resource, {}, 0, demand);
  demand.usage.line(cause, &resource).cpu_ns += use.messages * turn_wait_ns;
  demand.add_serial(use.service_ns, cause, resource, Demand::Waiters::kSleep);
}

}  // namespace pgstatsim
