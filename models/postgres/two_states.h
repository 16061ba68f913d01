#pragma once

#include <cstddef>

namespace pgstatsim {

/// How a server divides its time between a calm spinlock and a collapsed one.
struct TwoStates {
  double collapsed_share = 0;  ///< Of the time, in the long run.

  /// A collapse begins when so many spin, and ends when nobody does. It is 0 if none can begin.
  std::size_t edge_spinners = 0;
  double gathering_ns = 0;  ///< How long a holder must stall for that many to come.
};

}  // namespace pgstatsim
