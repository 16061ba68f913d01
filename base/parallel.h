#pragma once

#include <cstddef>
#include <functional>

#include "base/interrupt.h"

namespace pgstatsim {

/// Runs `job` for each index below `count` on all cores. Only the calling thread calls
/// `check_interrupt`; a job gets a check of its own, which throws once the run is given up.
/// Throws what `check_interrupt` or the first failed job threw.
void parallel_for(std::size_t count, const InterruptCheck& check_interrupt,
                  const std::function<void(std::size_t, const InterruptCheck&)>& job);

}  // namespace pgstatsim
