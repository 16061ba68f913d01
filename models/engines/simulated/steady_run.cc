#include "models/engines/simulated/steady_run.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"

namespace pgstatsim {
namespace {

constexpr std::size_t kFewestQuietBatches = 6;
constexpr std::size_t kFewestStagedBatches = 2;

/// An episode that is further apart than this would stretch every batch to its own length.
constexpr double kMostBatchesBetweenEpisodes = 2;

constexpr double kTargetErrorAtARate = 0.0025;

/// A replica must first warm up, which is worth it if it then has so many batches to do.
constexpr double kFewestBatchesOfAReplica = 12;
constexpr std::size_t kMostReplicas = 4;
constexpr std::size_t kLargestReplicaBytes = std::size_t{32} << 20U;

double time_ns(const Usage& usage, const Cause* cause = nullptr) {
  return usage.cpu_ns(cause) + usage.asleep_ns(cause);
}

}  // namespace

SteadyRun::SteadyRun(const Setup& setup, const Features& features, const Drive& drive,
                     const Steering& steering, const InterruptCheck& check_interrupt)
    : setup_(setup),
      features_(features),
      drive_(drive),
      steering_(steering),
      check_interrupt_(check_interrupt),
      batch_statements_(batch_statements(setup)) {
  replicas_.push_back(warm_replica(0));
  for (std::size_t episode = 0; episode < replicas_.front().staged.size(); ++episode) {
    strata_.push_back({.episode = episode});
  }
  const int busy = setup.busy_vcpus();
  const double crowded_share = setup.caches().crowded_share(setup.clients);
  elapsed_per_work_ = setup.topology.slowdown(busy) *
                      server().own_work().cold_factor(setup.machine.costs, crowded_share) / busy;
}

SteadyRun::Replica SteadyRun::warm_replica(std::size_t index) const {
  Replica replica{.server = std::make_unique<Server>(setup_, features_, drive_, index),
                  .staged = {}};
  replica.server->steer(steering_);
  for (Episode* episode : replica.server->routines().episodes()) {
    episode->is_staged = episode->interval_statements >
                         kMostBatchesBetweenEpisodes * static_cast<double>(batch_statements_);
    if (episode->is_staged) {
      replica.staged.push_back(episode);
    } else if (replica.boundary == nullptr ||
               episode->interval_statements > replica.boundary->interval_statements) {
      replica.boundary = episode;
    }
  }
  for (int batch = 0; batch < kWarmUpBatches; ++batch) run_batch(replica, strata_.front());
  return replica;
}

SteadyRun::Measured SteadyRun::measure(const Effort& effort) {
  for (Stratum& stratum : strata_) {
    while (stratum.batches.size() <
           (stratum.episode ? kFewestStagedBatches : kFewestQuietBatches)) {
      take(run_batch(replicas_.front(), stratum), stratum);
    }
  }
  // A collapse starves the writers, who then pile up for far longer than a replica warms up.
  const bool stays_single = steering_.towards == Steering::Towards::kCollapse ||
                            server().routines().size_bytes() > kLargestReplicaBytes;
  const std::size_t most_replicas = stays_single ? 1 : kMostReplicas;
  for (;;) {
    weigh();
    const double missing = missing_batches(effort);
    if (!(missing > 0)) break;
    while (replicas_.size() < most_replicas &&
           missing >= kFewestBatchesOfAReplica * 2 * static_cast<double>(replicas_.size())) {
      replicas_.resize(2 * replicas_.size());
    }
    if (replicas_.size() == 1) {
      run_round(1, 1);
    } else {
      const bool needs_all = missing > 2 * BatchMeans::kLongestRow;
      run_round(needs_all ? replicas_.size() : 2, BatchMeans::kLongestRow);
    }
  }

  Measured measured{.tally = {}, .relative_error = relative_error()};
  for (const Stratum& stratum : strata_) {
    const double weight = statements() * stratum.weight / stratum.statements;
    Tally total;
    for (std::size_t batch = 0; const Tally& tally : stratum.tallies) {
      total.add(tally, stratum.estimate.weights[batch++]);
    }
    if (!drive_.rate_tps) total.elapsed_ns = total.statements * stratum.estimate.ns_per_statement;
    measured.tally.add(total, weight);
  }
  return measured;
}

Tally SteadyRun::run_batch(const Replica& replica, const Stratum& stratum) const {
  if (stratum.episode) replica.staged[*stratum.episode]->is_due = true;
  return replica.server->run(batch_statements_, replica.boundary, check_interrupt_);
}

/// Each replica works for the stratum that then lowers the variance most.
void SteadyRun::run_round(std::size_t replicas, std::size_t batches_each) {
  std::vector<Stratum*> chosen;
  while (chosen.size() < replicas) {
    chosen.push_back(&*std::ranges::max_element(strata_, {}, [&](const Stratum& stratum) {
      const auto done = static_cast<double>(stratum.batches.size());
      const auto each = static_cast<double>(batches_each);
      const double planned =
          done + (each * static_cast<double>(std::ranges::count(chosen, &stratum)));
      return std::pow(stratum.weight, 2) * stratum.estimate.variance * done / planned /
             (planned + each);
    }));
  }
  std::vector<std::vector<Tally>> tallies(replicas);
  parallel_for(replicas, check_interrupt_, [&](std::size_t index) {
    if (!replicas_[index].server) replicas_[index] = warm_replica(index);
    while (tallies[index].size() < batches_each) {
      tallies[index].push_back(run_batch(replicas_[index], *chosen[index]));
    }
  });
  for (std::size_t index = 0; index < tallies.size(); ++index) {
    for (Tally& tally : tallies[index]) take(std::move(tally), *chosen[index]);
  }
}

void SteadyRun::take(Tally tally, Stratum& stratum) {
  // The luck of having drawn shorter or longer statements has a known price.
  const double excess_ns =
      tally.drawn_work_ns - (tally.statements * server().own_work().mean.cpu_ns());
  tally.elapsed_ns -= excess_ns * elapsed_per_work_;
  // A rate sets the elapsed time. What is then left to measure is the time that statistics add.
  const double added_ns = time_ns(tally.usage) - time_ns(tally.usage, &causes::kOwnWork);
  stratum.batches.add({.statements = tally.statements,
                       .time_ns = drive_.rate_tps ? added_ns : tally.elapsed_ns,
                       .controls = {tally.surplus_misses, tally.surplus_arrivals_in_pauses}});
  stratum.all_time_ns += time_ns(tally.usage);
  stratum.statements += tally.statements;
  stratum.tallies.push_back(std::move(tally));
}

void SteadyRun::weigh() {
  double staged = 0;
  for (Stratum& stratum : strata_) {
    stratum.estimate = stratum.batches.estimate();
    if (!stratum.episode) continue;
    stratum.weight = stratum.statements / static_cast<double>(stratum.batches.size()) /
                     replicas_.front().staged[*stratum.episode]->interval_statements;
    staged += stratum.weight;
  }
  strata_.front().weight = std::max(0.0, 1 - staged);
  for (Stratum& stratum : strata_) stratum.weight /= std::max(1.0, staged);
}

double SteadyRun::statements() const {
  double sum = 0;
  for (const Stratum& stratum : strata_) sum += stratum.statements;
  return sum;
}

double SteadyRun::relative_error() const {
  double variance = 0;
  double ns_per_statement = 0;
  for (const Stratum& stratum : strata_) {
    variance += std::pow(stratum.weight, 2) * stratum.estimate.variance;
    ns_per_statement += stratum.weight * (drive_.rate_tps ? stratum.all_time_ns / stratum.statements
                                                          : stratum.estimate.ns_per_statement);
  }
  return std::sqrt(variance) / ns_per_statement;
}

double SteadyRun::missing_batches(const Effort& effort) const {
  const double target_error = drive_.rate_tps ? kTargetErrorAtARate : effort.target_error;
  const double done = statements();
  double wanted = done * std::pow(relative_error() / target_error, 2);
  if (drive_.rate_tps) {
    wanted = std::clamp(wanted, static_cast<double>(effort.statements_for_tails),
                        static_cast<double>(effort.max_statements_at_a_rate));
  }
  wanted = std::min(wanted, static_cast<double>(effort.max_statements));
  double batches = 0;
  for (const Stratum& stratum : strata_) batches += static_cast<double>(stratum.batches.size());
  return (wanted - done) * batches / done;
}

}  // namespace pgstatsim
