#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace pgstatsim {
namespace {

struct GivenUp : std::exception {};

class ParallelLoop;

/// What a thread is working on, and the job that started that loop.
struct RunningJob {
  ParallelLoop* loop;
  std::size_t index;
  const RunningJob* outer;
};

thread_local const RunningJob* running_job = nullptr;
thread_local bool is_helper_thread = false;
thread_local bool is_on_one_core = false;

/// Those of all loops, less the callers that only wait for theirs.
std::atomic<int> busy_helpers = 0;

bool take_spare_core() {
  static const auto kSpareCores = static_cast<int>(std::thread::hardware_concurrency()) - 1;
  int busy = busy_helpers;
  while (busy < kSpareCores) {
    if (busy_helpers.compare_exchange_weak(busy, busy + 1)) return true;
  }
  return false;
}

class ParallelLoop {
 public:
  ParallelLoop(std::size_t count, const InterruptCheck& check_interrupt,
               const std::function<void(std::size_t)>& job)
      : check_interrupt_(check_interrupt), job_(job), end_(count), errors_(count) {}

  void run() {
    for (std::size_t index = next_++; is_wanted(index); index = next_++) {
      // Another loop may have freed a core since the last job.
      for (std::size_t other = next_; !is_on_one_core && is_wanted(other) && start_helper();)
        ++other;
      run_job(index);
    }
    wait_for_helpers();
    for (const std::exception_ptr& error : errors_) {
      if (error) std::rethrow_exception(error);
    }
    if (end_ < errors_.size()) throw GivenUp{};
  }

  bool is_wanted(std::size_t index) const { return index < end_; }

  void give_up_from(std::size_t index) {
    std::size_t end = end_;
    while (index < end && !end_.compare_exchange_weak(end, index)) {
    }
  }

  void interrupt(std::exception_ptr error) {
    interruption_ = std::move(error);
    give_up_from(0);
  }

 private:
  void run_job(std::size_t index) {
    const RunningJob running{.loop = this, .index = index, .outer = outer_};
    const RunningJob* const before = std::exchange(running_job, &running);
    try {
      check_interrupt_();
      job_(index);
    } catch (const GivenUp&) {
      give_up_from(index);
    } catch (...) {
      errors_[index] = std::current_exception();
      give_up_from(index);
    }
    running_job = before;
  }

  bool start_helper() {
    if (!take_spare_core()) return false;
    try {
      helpers_.push_back(std::async(std::launch::async, [this] {
        is_helper_thread = true;
        for (std::size_t index = next_++; is_wanted(index); index = next_++) run_job(index);
        --busy_helpers;
      }));
    } catch (const std::system_error&) {
      // The system's limit on threads makes the loop slower, and no more.
      --busy_helpers;
      return false;
    }
    return true;
  }

  void wait_for_helpers() {
    if (helpers_.empty()) return;
    --busy_helpers;
    for (const std::future<void>& helper : helpers_) {
      while (helper.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        try {
          check_interrupt_();
        } catch (const GivenUp&) {
          give_up_from(0);
        } catch (...) {
          interrupt(std::current_exception());
        }
      }
    }
    ++busy_helpers;
    if (interruption_) std::rethrow_exception(interruption_);
  }

  const InterruptCheck& check_interrupt_;
  const std::function<void(std::size_t)>& job_;
  const RunningJob* outer_ = running_job;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> end_;  // Jobs from here on are given up.
  std::vector<std::exception_ptr> errors_;
  std::exception_ptr interruption_;
  std::vector<std::future<void>> helpers_;
};

}  // namespace

void InterruptCheck::operator()() const {
  for (const RunningJob* job = running_job; job != nullptr; job = job->outer) {
    if (!job->loop->is_wanted(job->index)) throw GivenUp{};
  }
  if (is_helper_thread || !check_) return;
  try {
    check_();
  } catch (...) {
    for (const RunningJob* job = running_job; job != nullptr; job = job->outer) {
      job->loop->interrupt(std::current_exception());
    }
    throw;
  }
}

void parallel_for(std::size_t count, const InterruptCheck& check_interrupt,
                  const std::function<void(std::size_t)>& job) {
  ParallelLoop(count, check_interrupt, job).run();
}

OnOneCore::OnOneCore() : was_on_one_core_(std::exchange(is_on_one_core, true)) {}
OnOneCore::~OnOneCore() { is_on_one_core = was_on_one_core_; }

}  // namespace pgstatsim
