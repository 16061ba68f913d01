#include "sim/cpu.h"

#include <algorithm>
#include <utility>

namespace pgstatsim::sim {

Cpu::Cpu(Simulation& simulation, const Topology& topology, const SchedulerCosts& costs,
         Random random)
    : topology_(topology),
      costs_(costs),
      random_(random),
      transfer_ns_by_distance_{0, topology.sibling_transfer_ns, topology.complex_transfer_ns,
                               topology.socket_transfer_ns, topology.cross_socket_transfer_ns},
      homes_(topology.spread_order()),
      ticker_(simulation) {
  for (int vcpu = 0; vcpu < topology.vcpus; ++vcpu) {
    std::uint64_t place = 0;
    for (const int size :
         {topology.vcpus_per_socket, topology.vcpus_per_complex, topology.threads_per_core, 1}) {
      place = (place << kBitsOfAField) | static_cast<std::uint64_t>(vcpu / size);
    }
    vcpus_.push_back({.place = place, .idle_index = vcpu});
    idle_.push_back(vcpu);
  }
  slowdown_by_demand_.assign(2, 1);
  ticker_life_ = enforce_time_slices(ticker_);
}

int Cpu::add_thread(int demand_vcpus) {
  for (int added = 0; added < demand_vcpus; ++added) {
    slowdown_by_demand_.push_back(
        topology_.slowdown(static_cast<double>(slowdown_by_demand_.size())));
  }
  return homes_[threads_++ % homes_.size()];
}

void Cpu::admit(Thread& thread) {
  demand_vcpus_ += thread.demand_vcpus_;
  place(thread);
}

void Cpu::place(Thread& thread) {
  const int last = thread.last_vcpu_;
  if (!idle_.empty()) {
    const int vcpu = vcpus_[last].running == nullptr ? last : idle_.back();
    const int index = vcpus_[vcpu].idle_index;
    idle_[index] = idle_.back();
    vcpus_[idle_[index]].idle_index = index;
    idle_.pop_back();
    dispatch(thread, vcpu, wake_latency(thread.now() - vcpus_[vcpu].since));
    return;
  }
  if (random_.chance(costs_.wake_preemption_chance) && displace_for(thread, any_vcpu())) return;
  enqueue(thread);
}

bool Cpu::displace_for(Thread& thread, int vcpu) {
  Thread* displaced = preempt(vcpu);
  if (displaced == nullptr) return false;
  dispatch(thread, vcpu, Duration{});
  enqueue(*displaced);
  return true;
}

bool Cpu::admit_urgently(Thread& woken, Thread& waker) {
  demand_vcpus_ += woken.demand_vcpus_;
  const int vcpu = any_vcpu();
  if (!idle_.empty() || vcpu != waker.last_vcpu_) {
    if (!idle_.empty() || !displace_for(woken, vcpu)) place(woken);
    return false;
  }
  waker.set_on_vcpu(false);
  dispatch(woken, vcpu, Duration{});
  enqueue(waker);
  return true;
}

void Cpu::enqueue(Thread& thread) {
  run_queue_.push(&thread);
  if (costs_.time_slice != Duration{} && !ticker_.wake_pending()) {
    ticker_.wake_at(thread.now() + costs_.time_slice);
  }
}

Duration Cpu::wake_latency(Duration idle) const {
  if (idle == Duration{}) return {};
  const double depth = to_ns(idle) / to_ns(idle + costs_.deep_idle_after);
  return costs_.idle_wake + from_ns(depth * to_ns(costs_.deep_idle_wake));
}

void Cpu::vacate(int vcpu) {
  if (!run_queue_.empty()) {
    dispatch(*run_queue_.pop(), vcpu, Duration{});
    return;
  }
  vcpus_[vcpu].running = nullptr;
  vcpus_[vcpu].since = ticker_.now();
  vcpus_[vcpu].idle_index = static_cast<int>(idle_.size());
  idle_.push_back(vcpu);
}

void Cpu::dispatch(Thread& thread, int vcpu, Duration latency) {
  vcpus_[vcpu].running = &thread;
  vcpus_[vcpu].since = thread.now();
  thread.last_vcpu_ = vcpu;
  thread.set_on_vcpu(true);
  if (std::exchange(thread.arriving_, false)) thread.arrived_at_ = thread.now() + latency;
  thread.start_work(latency + costs_.context_switch);
}

Thread* Cpu::preempt(int vcpu) {
  Thread* thread = vcpus_[vcpu].running;
  // A thread without a pending wake-up is the one that is calling us.
  if (thread == nullptr || !thread->preemptible_ || !thread->wake_pending()) return nullptr;
  thread->stall(thread->cancel_wake());
  thread->set_on_vcpu(false);
  return thread;
}

Task Cpu::enforce_time_slices(Process& ticker) {
  for (;;) {
    co_await ticker.suspend();
    for (int vcpu = 0; vcpu < topology_.vcpus && !run_queue_.empty(); ++vcpu) {
      if (ticker.now() - vcpus_[vcpu].since < costs_.time_slice) continue;
      if (Thread* expired = preempt(vcpu)) {
        run_queue_.push(expired);
        vacate(vcpu);
      }
    }
    if (!run_queue_.empty()) ticker.wake_at(ticker.now() + costs_.time_slice);
  }
}

void Thread::resume_after_work(std::coroutine_handle<> handle) {
  park(handle);
  if (on_vcpu_) {
    start_work(Duration{});
  } else {
    cpu_.admit(*this);
  }
}

}  // namespace pgstatsim::sim
