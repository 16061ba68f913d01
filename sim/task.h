#pragma once

#include <coroutine>
#include <cstddef>
#include <exception>
#include <type_traits>
#include <utility>

#include "sim/simulation.h"

namespace pgstatsim::sim {

/// A stretch of a process's life, written as a coroutine that takes the Process as an argument.
/// It starts at once, like a function call, and `co_await` waits for its end. Destroying a task
/// abandons it. An exception in any task ends the simulation, and its callers do not go on.
class [[nodiscard]] Task {
 public:
  class promise_type {
   public:
    template <typename... Arguments>
    explicit promise_type(Arguments&... arguments) : simulation_(&simulation_of(arguments...)) {}

    template <typename... Arguments>
    // NOLINTNEXTLINE(misc-new-delete-overloads): coroutines free frames through the sized form.
    PGSTATSIM_INLINE static void* operator new(std::size_t bytes, Arguments&... arguments) {
      return simulation_of(arguments...).frames().allocate(bytes);
    }
    // NOLINTNEXTLINE(misc-new-delete-overloads)
    static void operator delete(void* frame, std::size_t bytes) {
      FramePool::release(frame, bytes);
    }

    Task get_return_object() { return Task{Handle::from_promise(*this)}; }
    static std::suspend_never initial_suspend() { return {}; }
    auto final_suspend() noexcept {
      struct ResumeCaller : std::suspend_always {
        std::coroutine_handle<> caller;
        auto await_suspend(std::coroutine_handle<> /*task*/) const noexcept { return caller; }
      };
      return ResumeCaller{{}, caller_};
    }
    void return_void() {}
    void unhandled_exception() {
      failed_ = true;
      caller_ = std::noop_coroutine();
      simulation_->fail(std::current_exception());
    }

   private:
    friend class Task;

    template <typename First, typename... Rest>
    static Simulation& simulation_of(First& first, Rest&... rest) {
      if constexpr (std::is_base_of_v<Process, First>) {
        return first.simulation();
      } else {
        return simulation_of(rest...);
      }
    }

    Simulation* simulation_;
    std::coroutine_handle<> caller_ = std::noop_coroutine();
    bool failed_ = false;
  };

  /// A task that has already ended: the fast path of an operation that seldom has to wait.
  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  PGSTATSIM_INLINE ~Task() {
    if (handle_) handle_.destroy();
  }

  PGSTATSIM_INLINE bool await_ready() const {
    return !handle_ || (handle_.done() && !handle_.promise().failed_);
  }
  void await_suspend(std::coroutine_handle<> caller) const { handle_.promise().caller_ = caller; }
  void await_resume() const {}

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace pgstatsim::sim
