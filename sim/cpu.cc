#include "sim/cpu.h"

#include <algorithm>
#include <utility>

namespace pgstatsim::sim {

Cpu::Cpu(Simulation& simulation, const Topology& topology, const SchedulerCosts& costs,
         Random random)
    : topology_(topology),
      costs_(costs),
      random_(random),
      homes_(topology.spread_order()),
      ticker_(simulation) {
  for (int vcpu = 0; vcpu < topology.vcpus; ++vcpu) {
    vcpus_.push_back({.core = vcpu / topology.threads_per_core,
                      .complex = vcpu / topology.vcpus_per_complex,
                      .socket = vcpu / topology.vcpus_per_socket,
                      .idle_index = vcpu});
    idle_.push_back(vcpu);
  }
  // One more than there are, for a thread that adds work while it has no vCPU.
  for (int busy = 0; busy <= topology.vcpus + 1; ++busy) {
    slowdown_by_busy_.push_back(topology.slowdown(busy));
  }
  ticker_life_ = enforce_time_slices(ticker_);
}

int Cpu::next_home() { return homes_[threads_++ % homes_.size()]; }

void Cpu::admit(Thread& thread) {
  const int last = thread.last_vcpu_;
  if (!idle_.empty()) {
    const int vcpu = vcpus_[last].running == nullptr ? last : idle_.back();
    const int index = vcpus_[vcpu].idle_index;
    idle_[index] = idle_.back();
    vcpus_[idle_[index]].idle_index = index;
    idle_.pop_back();
    const bool had_gone_idle = vcpus_[vcpu].since < thread.now();
    dispatch(thread, vcpu, had_gone_idle ? costs_.idle_wake : Duration{});
    return;
  }
  if (random_.chance(costs_.wake_preemption_chance) && displace_for(thread)) return;
  run_queue_.push(&thread);
  if (costs_.time_slice != Duration{} && !ticker_.wake_pending()) {
    ticker_.wake_at(thread.now() + costs_.time_slice);
  }
}

bool Cpu::displace_for(Thread& thread) {
  const auto vcpu = static_cast<int>(random_.below(vcpus_.size()));
  if (vcpus_[vcpu].displaced != nullptr) return false;
  vcpus_[vcpu].displaced = preempt(vcpu);
  if (vcpus_[vcpu].displaced == nullptr) return false;
  ++displaced_count_;
  dispatch(thread, vcpu, Duration{});
  return true;
}

void Cpu::vacate(int vcpu) {
  Thread* next = take_displaced(vcpu);
  if (next == nullptr && !run_queue_.empty()) next = run_queue_.pop();
  for (int other = 0; next == nullptr && displaced_count_ > 0; ++other) {
    next = take_displaced(other);
  }
  if (next != nullptr) {
    dispatch(*next, vcpu, Duration{});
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
  thread.on_vcpu_ = true;
  if (std::exchange(thread.arriving_, false)) thread.arrived_at_ = thread.now() + latency;
  thread.start_work(latency + costs_.context_switch);
}

Thread* Cpu::take_displaced(int vcpu) {
  Thread* thread = std::exchange(vcpus_[vcpu].displaced, nullptr);
  if (thread != nullptr) --displaced_count_;
  return thread;
}

Thread* Cpu::preempt(int vcpu) {
  Thread* thread = vcpus_[vcpu].running;
  // A thread without a pending wake-up is the one that is calling us.
  if (thread == nullptr || !thread->preemptible_ || !thread->wake_pending()) return nullptr;
  thread->pending_ += thread->cancel_wake();
  thread->on_vcpu_ = false;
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

}  // namespace pgstatsim::sim
