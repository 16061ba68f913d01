#pragma once

#include <algorithm>

namespace pgstatsim {

/// A piece of work on a vCPU, in the terms that both models price.
struct Work {
  double compute_ns = 0;       ///< A busy sibling thread slows it.
  double stall_ns = 0;         ///< It does not depend on the core's speed.
  double transfers = 0;        ///< Line moves, one after another, from the core that had them last.
  double line_latency_ns = 0;  ///< What such a line costs instead where that is more: a cache miss.
  double hand_overs = 0;       ///< In a turn at a SharedLine: of lines that its waiters fight for.

  double lines_ns(double transfer_ns) const {
    return transfers * std::max(transfer_ns, line_latency_ns);
  }
};

}  // namespace pgstatsim
