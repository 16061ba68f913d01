#pragma once

#include <array>
#include <cstddef>
#include <functional>

#include "base/interrupt.h"

namespace pgstatsim {

/// Runs `job` for each index below `count`, on the calling thread and on the cores that no other
/// such loop is using. So loops may nest. Throws what `check_interrupt` threw, or else what the
/// first failing job would have thrown if they had run in order.
void parallel_for(std::size_t count, const InterruptCheck& check_interrupt,
                  const std::function<void(std::size_t)>& job);

template <typename... Jobs>
void side_by_side(const InterruptCheck& check_interrupt, Jobs... jobs) {
  const std::array<std::function<void()>, sizeof...(Jobs)> all{jobs...};
  parallel_for(all.size(), check_interrupt, [&all](std::size_t index) { all[index](); });
}

/// While one exists, the loops of its thread start no others. It is for callers that have a thread
/// for each core themselves.
class OnOneCore {
 public:
  OnOneCore();
  OnOneCore(const OnOneCore&) = delete;
  OnOneCore& operator=(const OnOneCore&) = delete;
  ~OnOneCore();

 private:
  bool was_on_one_core_;
};

}  // namespace pgstatsim
