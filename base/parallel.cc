#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>
#include <vector>

namespace pgstatsim {
namespace {

struct GivenUp : std::exception {};

}  // namespace

void parallel_for(std::size_t count, const InterruptCheck& check_interrupt,
                  const std::function<void(std::size_t, const InterruptCheck&)>& job) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> is_given_up = false;
  const InterruptCheck check_given_up = [&is_given_up] {
    if (is_given_up) throw GivenUp{};
  };
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < count && !is_given_up; index = next++) {
        job(index, check_given_up);
      }
    } catch (...) {
      if (!is_given_up.exchange(true)) throw;
    }
  };

  // The futures' destructors wait for the threads, on every way out.
  std::vector<std::future<void>> workers;
  try {
    const std::size_t threads = std::max(1U, std::thread::hardware_concurrency());
    while (workers.size() < std::min(threads, count)) {
      workers.push_back(std::async(std::launch::async, work));
    }
    for (std::future<void>& worker : workers) {
      while (worker.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        check_interrupt();
      }
      worker.get();
    }
  } catch (...) {
    is_given_up = true;
    throw;
  }
}

}  // namespace pgstatsim
