#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "sim/random.h"
#include "sim/ring.h"
#include "sim/task.h"
#include "sim/topology.h"

namespace pgstatsim::sim {

class Thread;

inline constexpr int kNoVcpu = -1;

struct SchedulerCosts {
  Duration context_switch{};  ///< Paid by a thread each time it gets a vCPU.
  Duration idle_wake{};       ///< Until a vCPU that had gone idle starts to run.
  Duration time_slice{};      ///< A thread that has run this long gives way. Zero: it never does.
  double wake_preemption_chance = 0;  ///< That a thread which wakes displaces a running one.
  Duration deep_idle_wake{};          ///< What waking takes more after a very long idle time.
  Duration deep_idle_after{};         ///< The idle time at which it takes half of that.
};

/// The vCPUs and their scheduler: one first-come, first-served run queue. A switch takes O(1)
/// and an event, and the end of a time slice O(vCPUs).
///
/// A thread that wakes takes its last vCPU if that is idle, else any idle one, else it queues or,
/// by chance, displaces a running thread, which then queues.
class Cpu {
 public:
  Cpu(Simulation& simulation, const Topology& topology, const SchedulerCosts& costs, Random random);

  bool has_idle_vcpu() const { return !idle_.empty(); }
  int busy_vcpus() const { return topology_.vcpus - static_cast<int>(idle_.size()); }

  PGSTATSIM_INLINE double transfer_ns(int from, int to) const {
    if (from == kNoVcpu) return 0;
    // The highest field in which two places differ says how far apart they are.
    const auto width = static_cast<unsigned>(std::bit_width(vcpus_[from].place ^ vcpus_[to].place));
    return transfer_ns_by_distance_[(width + kBitsOfAField - 1) / kBitsOfAField];
  }

 private:
  friend class Thread;

  static constexpr unsigned kBitsOfAField = 16;

  struct Vcpu {
    std::uint64_t place = 0;  ///< Socket, complex, core and vCPU, in a field each.
    int idle_index = 0;
    Time since{};  ///< When it last went idle, or its thread's slice began.
    Thread* running = nullptr;
  };

  int add_thread(int demand_vcpus);  // Returns its first vCPU.
  void admit(Thread& thread);
  void place(Thread& thread);
  int any_vcpu() { return static_cast<int>(random_.below(vcpus_.size())); }
  bool displace_for(Thread& thread, int vcpu);
  bool admit_urgently(Thread& woken, Thread& waker);  // True if it displaced the waker.
  void enqueue(Thread& thread);
  Duration wake_latency(Duration idle) const;
  void vacate(int vcpu);
  void dispatch(Thread& thread, int vcpu, Duration latency);
  Thread* preempt(int vcpu);
  Task enforce_time_slices(Process& ticker);

  Topology topology_;
  SchedulerCosts costs_;
  Random random_;
  std::array<double, 5> transfer_ns_by_distance_;
  std::vector<Vcpu> vcpus_;
  std::vector<int> idle_;
  std::vector<int> homes_;
  std::vector<double> slowdown_by_demand_;  // Long enough for all threads.
  std::size_t demand_vcpus_ = 0;            // Of the threads that run or queue.
  Ring<Thread*> run_queue_;
  std::size_t threads_ = 0;
  Process ticker_;
  Task ticker_life_;
};

/// A process that needs a vCPU to get on.
///
/// Work is first added up and then done by `co_await run()`. A thread must run() before it touches
/// shared state; the steps in between, which nobody else can observe, cost no event.
class Thread : public Process {
 public:
  /// Work is slowed by the demand for vCPUs at its start, so `demand_vcpus` is what this thread
  /// takes while another's work lasts: one, or none if its own turns are much shorter than that.
  Thread(Simulation& simulation, Cpu& cpu, int demand_vcpus = 1)
      : Process(simulation),
        cpu_(cpu),
        last_vcpu_(cpu.add_thread(demand_vcpus)),
        demand_vcpus_(demand_vcpus) {}

  Cpu& cpu() const { return cpu_; }
  int vcpu() const { return last_vcpu_; }
  bool has_vcpu() const { return on_vcpu_; }

  /// When the work added so far will be done, if the thread keeps its vCPU.
  PGSTATSIM_INLINE Time busy_until() const { return now() + from_ns(pending_ns_); }
  double pending_ns() const { return pending_ns_; }

  /// When the thread first got a vCPU after watch_for_arrival().
  Time arrived_at() const { return arrived_at_; }
  void watch_for_arrival() { arriving_ = true; }

  /// Adds computation, which a busy sibling thread slows. Returns the time that it will take.
  PGSTATSIM_INLINE double compute(double work_ns) { return stall_ns(work_ns * sibling_slowdown()); }

  PGSTATSIM_INLINE double sibling_slowdown() const {
    return cpu_.slowdown_by_demand_[cpu_.demand_vcpus_ + missing_demand_vcpus_];
  }

  /// Adds a fixed time on the vCPU, such as a wait for memory.
  PGSTATSIM_INLINE double stall_ns(double ns) {
    pending_ns_ += ns;
    return ns;
  }
  void stall(Duration duration) { stall_ns(to_ns(duration)); }

  /// `co_await thread.run()` gets a vCPU if need be, and does the work added so far.
  auto run() {
    struct Awaiter : std::suspend_always {
      Thread* thread;
      PGSTATSIM_INLINE bool await_ready() const { return thread->run_at_once(); }
      void await_suspend(std::coroutine_handle<> handle) const {
        thread->resume_after_work(handle);
      }
    };
    return Awaiter{{}, this};
  }

  /// The same if nothing else happens meanwhile, so that it need not wait. Otherwise it does
  /// nothing.
  PGSTATSIM_INLINE bool run_at_once() {
    if (!on_vcpu_ || (pending_ns_ > 0 && !skip_to(busy_until()))) return false;
    pending_ns_ = 0;
    return true;
  }

  /// Gives up the vCPU. The next run() queues for one.
  void leave() {
    if (!on_vcpu_) return;
    set_on_vcpu(false);
    cpu_.demand_vcpus_ -= demand_vcpus_;
    cpu_.vacate(last_vcpu_);
  }

  /// `co_await thread.block()` sleeps until unblock(), then gets a vCPU and does the pending work.
  auto block() {
    leave();
    return suspend();
  }
  void unblock() { cpu_.admit(*this); }

  /// `co_await thread.unblock_urgently(woken)` lets `woken` displace any running thread, this one
  /// included, if no vCPU is idle.
  auto unblock_urgently(Thread& woken) {
    struct Awaiter : std::suspend_always {
      Thread* waker;
      Thread* woken;
      bool await_ready() const { return !waker->cpu_.admit_urgently(*woken, *waker); }
      void await_suspend(std::coroutine_handle<> handle) const { waker->park(handle); }
    };
    return Awaiter{{}, this, &woken};
  }

  /// Starts a new time slice on the same vCPU, as a sleep too short to model would.
  void renew_slice() { cpu_.vcpus_[last_vcpu_].since = now(); }

  void set_preemptible(bool preemptible) { preemptible_ = preemptible; }

 private:
  friend class Cpu;

  void resume_after_work(std::coroutine_handle<> handle);

  void set_on_vcpu(bool on_vcpu) {
    on_vcpu_ = on_vcpu;
    missing_demand_vcpus_ = on_vcpu ? 1 - demand_vcpus_ : 1;
  }

  void start_work(Duration latency) {
    wake_at(busy_until() + latency);
    pending_ns_ = 0;
  }

  Cpu& cpu_;
  double pending_ns_ = 0;
  Time arrived_at_{};
  int last_vcpu_;
  int demand_vcpus_;
  std::size_t missing_demand_vcpus_ = 1;  // What its work would add to the demand.
  bool on_vcpu_ = false;
  bool arriving_ = true;
  bool preemptible_ = true;
};

}  // namespace pgstatsim::sim
