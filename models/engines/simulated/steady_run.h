#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "models/engines/simulated/batch_means.h"
#include "models/engines/simulated/server.h"
#include "models/engines/simulated/simulate.h"

namespace pgstatsim {

/// Measures a server in one steady state, batch by batch until the effort is met.
///
/// A long run goes on in several replicas of the server, side by side. How many depends only on
/// what the batches have shown, so the answer is the same on any number of cores.
class SteadyRun {
 public:
  struct Measured {
    Tally tally;                ///< Of as many average statements as were run.
    double relative_error = 0;  ///< Of its time.
  };

  /// The references must outlive it.
  SteadyRun(const Setup& setup, const Features& features, const Drive& drive,
            const Steering& steering, const InterruptCheck& check_interrupt);

  Measured measure(const Effort& effort);
  const Server& server() const { return *replicas_.front().server; }

 private:
  struct Replica {
    std::unique_ptr<Server> server;
    std::vector<Episode*> staged;
    const Episode* boundary = nullptr;  ///< The rarest of those that just happen.
  };

  /// The batches of one kind: quiet ones, or those that start with one of the staged episodes.
  struct Stratum {
    std::optional<std::size_t> episode = std::nullopt;
    std::vector<Tally> tallies = {};
    double statements = 0;   ///< Of all those tallies, as the next is.
    double all_time_ns = 0;  ///< The backends', running or asleep.
    BatchMeans batches = {};
    BatchMeans::Estimate estimate = {};
    double weight = 0;  ///< The share of all statements that fall into batches of this kind.
  };

  Replica warm_replica(std::size_t index) const;
  Tally run_batch(const Replica& replica, const Stratum& stratum) const;
  void run_round(std::size_t replicas, std::size_t batches_each);
  void take(Tally tally, Stratum& stratum);
  void weigh();
  double statements() const;
  double relative_error() const;
  double missing_batches(const Effort& effort) const;

  const Setup& setup_;
  const Features& features_;
  const Drive& drive_;
  Steering steering_;
  const InterruptCheck& check_interrupt_;
  std::uint64_t batch_statements_;
  std::vector<Replica> replicas_;
  std::vector<Stratum> strata_{1};
  double elapsed_per_work_ = 0;
};

}  // namespace pgstatsim
