#pragma once

#include <functional>
#include <utility>

namespace pgstatsim {

/// Long computations call this many times a second, on any thread. It stops them by throwing.
class InterruptCheck {
 public:
  InterruptCheck() = default;

  /// The threads of a parallel_for never call `check`. They stop once it has thrown elsewhere.
  explicit InterruptCheck(std::function<void()> check) : check_(std::move(check)) {}

  void operator()() const;

 private:
  std::function<void()> check_;
};

}  // namespace pgstatsim
