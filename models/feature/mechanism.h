#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/report.h"
#include "models/accounts/tally.h"
#include "sim/time.h"

namespace pgstatsim {

/// Something costly that comes once in many statements, such as a compaction.
///
/// If a run would see too few of them, the run sets `is_staged`. The feature then does the episode
/// free of charge when its time comes, and at full cost when the run sets `is_due`.
struct Episode {
  struct Occurrence {
    std::size_t client = 0;
    sim::Time start{};
    sim::Duration length{};
  };

  const Cause* cause;
  double interval_statements = 0;
  bool is_staged = false;
  bool is_due = false;
  std::uint64_t occurrences = 0;
  std::optional<Occurrence> last = std::nullopt;  ///< That was charged for.
};

/// A feature's own state in one simulated server, where steps alone cannot say what it does.
class Mechanism {
 public:
  virtual ~Mechanism() = default;

  virtual std::vector<Episode*> episodes() { return {}; }

  /// Roughly, if it can be large.
  virtual std::size_t size_bytes() const { return 0; }

  /// Adds the figures of the run that `tally` sums up.
  virtual void report(const Tally& /*tally*/, Report& /*report*/) const {}
};

}  // namespace pgstatsim
