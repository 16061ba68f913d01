#pragma once

#include <functional>

namespace pgstatsim {

/// Long computations call this many times a second. It stops them by throwing.
using InterruptCheck = std::function<void()>;

inline void never_interrupt() {}

}  // namespace pgstatsim
