#pragma once

#include <cstdint>
#include <optional>

#include "base/scenario.h"

namespace pgstatsim::pgss {

/// Changes that are being proposed for the module. They combine, and by default there are none.
struct Design {
  enum class EntryLock : std::uint8_t { kSpinLock, kLwLock, kAtomics };

  /// Throws InputError.
  explicit Design(const Scenario& scenario);

  bool is_stock = true;
  bool is_redesign = false;  ///< The one for version 20.
  double sample_rate = 1;
  std::uint32_t partitions = 1;
  EntryLock entry_lock = EntryLock::kSpinLock;
  bool skips_when_busy = false;
  double flush_interval_ns = 0;  ///< 0: counters go to the table at once.
  std::optional<std::uint32_t> text_limit_bytes;
};

}  // namespace pgstatsim::pgss
