#pragma once

#include <coroutine>
#include <cstdint>
#include <exception>
#include <limits>
#include <vector>

#include "sim/event_queue.h"
#include "sim/frame_pool.h"
#include "sim/time.h"

namespace pgstatsim::sim {

class Process;

/// The clock and the pending events. Events at the same time fire in the order they were set.
/// It must outlive its processes and their tasks.
class Simulation {
 public:
  Time now() const { return now_; }
  bool is_over() const { return events_.empty(); }

  /// Fires events until stop() is called, none is left, or `max_events` have passed. Steps
  /// of the clock that needed no event count too. Throws whatever a task threw. O(log n) an event,
  /// for n that are pending.
  void run(std::uint64_t max_events = std::numeric_limits<std::uint64_t>::max());

  /// Makes run() return once the current process suspends.
  void stop() { events_left_ = 0; }

  void fail(std::exception_ptr error);
  FramePool& frames() { return frames_; }

 private:
  friend class Process;

  /// A ticket holds a sequence number above the id of its process.
  static constexpr unsigned kIdBits = 22;

  Time now_{};
  std::uint64_t events_left_ = 0;  ///< Zero outside run().
  std::uint64_t sequence_ = 0;
  EventQueue events_;
  std::vector<Process*> processes_;
  FramePool frames_;
  std::exception_ptr error_;
};

/// Something that lives in simulated time. It has at most one wake-up pending.
class Process {
 public:
  explicit Process(Simulation& simulation);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() = default;

  Simulation& simulation() const { return simulation_; }
  Time now() const { return simulation_.now_; }

  /// Resumes the process at `time`, in place of any pending wake-up. O(log n).
  void wake_at(Time time) {
    due_ = time;
    ticket_ = (++simulation_.sequence_ << Simulation::kIdBits) | id_;
    simulation_.events_.push(Event{time, ticket_});
  }

  bool wake_pending() const { return ticket_ != 0; }

  /// Drops the pending wake-up, and returns how far off it was. O(1).
  Duration cancel_wake() {
    ticket_ = 0;
    return until_wake();
  }

  /// How far off the pending wake-up is.
  Duration until_wake() const { return due_ - now(); }

  /// `co_await process.suspend()` waits until somebody calls wake_at.
  auto suspend() {
    struct Awaiter : std::suspend_always {
      Process* process;
      void await_suspend(std::coroutine_handle<> handle) const { process->park(handle); }
    };
    return Awaiter{{}, this};
  }

  /// `co_await process.delay(d)` lets d pass. O(1) if nothing happens meanwhile, else O(log n).
  auto delay(Duration duration) {
    struct Awaiter : std::suspend_always {
      Process* process;
      Time until;
      bool await_ready() const { return process->skip_to(until); }
      void await_suspend(std::coroutine_handle<> handle) const {
        process->park(handle);
        process->wake_at(until);
      }
    };
    return Awaiter{{}, this, now() + duration};
  }

 protected:
  void park(std::coroutine_handle<> handle) { resume_point_ = handle; }

  /// Moves the clock on without an event, if nothing else happens until then.
  PGSTATSIM_INLINE bool skip_to(Time time) {
    if (simulation_.events_left_ == 0 || time >= simulation_.events_.next_time()) return false;
    --simulation_.events_left_;
    simulation_.now_ = time;
    return true;
  }

 private:
  friend class Simulation;

  Simulation& simulation_;
  std::coroutine_handle<> resume_point_;
  std::uint64_t ticket_ = 0;
  Time due_{};
  std::uint64_t id_;
};

}  // namespace pgstatsim::sim
