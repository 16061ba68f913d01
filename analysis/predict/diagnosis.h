#pragma once

#include <string>
#include <vector>

#include "models/feature/outcome.h"
#include "models/postgres/setup.h"

namespace pgstatsim {

/// The points of throughput that each line of a server's usage takes from one that would do
/// `bare_tps` without statistics. They sum to its loss.
///
/// A wait costs only as far as it leaves vCPUs idle, which is why a wait share can be huge while
/// next to nothing is lost.
class Losses {
 public:
  struct Line {
    const Cause* cause;
    const Resource* waited_for;
    double points;
  };

  Losses(const Setup& setup, const Outcome& outcome, double bare_tps);

  const std::vector<Line>& lines() const { return lines_; }
  double points(const Cause& cause) const;
  double points(const Cause& cause, const Resource& waited_for) const;

  /// One sentence on the largest cause. A wait for a lock names the lock.
  std::string bottleneck() const;

 private:
  std::string share_pct(double part_points) const;

  std::vector<Line> lines_;
  double total_points_ = 0;
};

}  // namespace pgstatsim
