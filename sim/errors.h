#pragma once

#include <functional>
#include <stdexcept>

namespace pgstatsim {

/// The user's input cannot be used. The message is one line that names the place and the cause.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Long computations call this many times a second. It stops them by throwing.
using InterruptCheck = std::function<void()>;

inline void never_interrupt() {}

}  // namespace pgstatsim
