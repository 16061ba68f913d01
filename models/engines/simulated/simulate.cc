#include "models/engines/simulated/simulate.h"

#include <algorithm>
#include <cmath>

#include "models/engines/simulated/server.h"

namespace pgstatsim {
namespace {

constexpr std::size_t kFewestQuietBatches = 6;
constexpr std::size_t kFewestStagedBatches = 2;

/// An episode that is further apart than this would stretch every batch to its own length.
constexpr double kMostBatchesBetweenEpisodes = 2;

/// A batch gives each client so many turns, within the limits after it.
constexpr std::uint64_t kTurnsInABatch = 20;
constexpr std::uint64_t kFewestTurnsInABatch = 3;
constexpr std::uint64_t kShortestBatch = 4'000;
constexpr std::uint64_t kLongestUsualBatch = 20'000;

/// A state that takes less of the time than this is not worth a run.
constexpr double kNegligibleStateShare = 0.002;

/// The batches of one kind: quiet ones, or those that start with a staged episode.
struct Stratum {
  Episode* episode = nullptr;
  Tally total = {};
  std::vector<std::pair<double, double>> statements_and_ns = {};
  double weight = 0;  ///< The share of all statements that fall into batches of this kind.

  double batches() const { return static_cast<double>(statements_and_ns.size()); }
  double ns_per_statement() const { return total.elapsed_ns / total.statements; }

  /// Of the weighted time per statement, as a ratio estimator.
  double variance() const {
    double squares = 0;
    for (const auto& [statements, ns] : statements_and_ns) {
      squares += std::pow(ns - (statements * ns_per_statement()), 2);
    }
    return std::pow(weight / total.statements, 2) * squares * batches() / (batches() - 1);
  }
};

class SteadyRun {
 public:
  SteadyRun(const Setup& setup, Server& server, const Drive& drive,
            const InterruptCheck& check_interrupt)
      : server_(server), check_interrupt_(check_interrupt), batch_(batch_statements(setup)) {
    if (!drive.rate_tps) {
      const int busy = setup.busy_vcpus();
      elapsed_per_work_ = setup.topology.slowdown(busy) *
                          server.own_work().cold_factor(
                              setup.machine.costs, setup.caches().crowded_share(setup.clients)) /
                          busy;
    }
    for (Episode* episode : server.routines().episodes()) {
      episode->is_staged =
          episode->interval_statements > kMostBatchesBetweenEpisodes * static_cast<double>(batch_);
      if (episode->is_staged) {
        strata_.push_back({.episode = episode});
      } else if (boundary_ == nullptr ||
                 episode->interval_statements > boundary_->interval_statements) {
        boundary_ = episode;
      }
    }
  }

  /// Returns the tally of as many average statements as were run, and its time's relative error.
  std::pair<Tally, double> measure(const Effort& effort) {
    for (int batch = 0; batch < kWarmUpBatches; ++batch) {
      server_.run(batch_, boundary_, check_interrupt_);
    }
    for (Stratum& stratum : strata_) {
      const std::size_t fewest =
          stratum.episode == nullptr ? kFewestQuietBatches : kFewestStagedBatches;
      while (stratum.statements_and_ns.size() < fewest) run_batch(stratum);
    }
    for (weigh(); relative_error() > effort.target_error &&
                  statements_ < static_cast<double>(effort.max_statements);
         weigh()) {
      run_batch(*std::ranges::max_element(strata_, {}, [](const Stratum& stratum) {
        return stratum.variance() / (stratum.batches() + 1);
      }));
    }
    Tally mean;
    for (const Stratum& stratum : strata_) {
      mean.add(stratum.total, statements_ * stratum.weight / stratum.total.statements);
    }
    return {mean, relative_error()};
  }

 private:
  void run_batch(Stratum& stratum) {
    if (stratum.episode != nullptr) stratum.episode->is_due = true;
    Tally tally = server_.run(batch_, boundary_, check_interrupt_);
    // A control variate: take out the luck of having drawn shorter or longer statements.
    const double excess_ns =
        tally.drawn_work_ns - (tally.statements * server_.own_work().mean.cpu_ns());
    tally.elapsed_ns -= excess_ns * elapsed_per_work_;
    stratum.total.add(tally, 1);
    stratum.statements_and_ns.emplace_back(tally.statements, tally.elapsed_ns);
    statements_ += tally.statements;
  }

  void weigh() {
    double staged = 0;
    for (Stratum& stratum : strata_) {
      if (stratum.episode == nullptr) continue;
      stratum.weight =
          stratum.total.statements / stratum.batches() / stratum.episode->interval_statements;
      staged += stratum.weight;
    }
    strata_.front().weight = std::max(0.0, 1 - staged);
    for (Stratum& stratum : strata_) stratum.weight /= std::max(1.0, staged);
  }

  double relative_error() const {
    double variance = 0;
    double ns_per_statement = 0;
    for (const Stratum& stratum : strata_) {
      variance += stratum.variance();
      ns_per_statement += stratum.weight * stratum.ns_per_statement();
    }
    return std::sqrt(variance) / ns_per_statement;
  }

  Server& server_;
  const InterruptCheck& check_interrupt_;
  std::uint64_t batch_;
  double elapsed_per_work_ = 0;
  const Episode* boundary_ = nullptr;
  std::vector<Stratum> strata_{1};
  double statements_ = 0;
};

/// As SteadyRun::measure, but with a run in each state of the spinlocks, weighed by their times.
std::pair<Tally, double> measure_long_run(const Setup& setup, Server& server, const Drive& drive,
                                          const Effort& effort,
                                          const InterruptCheck& check_interrupt) {
  using enum Steering::Towards;
  if (drive.states.edge_spinners == 0) {
    return SteadyRun(setup, server, drive, check_interrupt).measure(effort);
  }
  // A server that keeps up with its rate is calm.
  const double collapsed_share = drive.rate_tps ? 0 : drive.states.collapsed_share;
  Tally mean;
  double elapsed_ns = 0;
  double variance = 0;
  for (const auto& [towards, share] :
       {std::pair{kCalm, 1 - collapsed_share}, std::pair{kCollapse, collapsed_share}}) {
    if (share < kNegligibleStateShare) continue;
    server.steer({.towards = towards, .states = drive.states});
    const auto statements = share * static_cast<double>(effort.max_statements);
    const auto [tally, relative_error] =
        SteadyRun(setup, server, drive, check_interrupt)
            .measure({.target_error = effort.target_error / std::sqrt(share),
                      .max_statements = static_cast<std::uint64_t>(statements)});
    if (elapsed_ns == 0) elapsed_ns = tally.elapsed_ns / share;
    const double weight = share * elapsed_ns / tally.elapsed_ns;
    mean.add(tally, weight);
    variance += std::pow(weight * tally.statements * relative_error, 2);
  }
  return {mean, std::sqrt(variance) / mean.statements};
}

}  // namespace

std::uint64_t batch_statements(const Setup& setup) {
  const auto clients = static_cast<std::uint64_t>(setup.clients);
  return std::clamp(kTurnsInABatch * clients, kShortestBatch,
                    std::max(kLongestUsualBatch, kFewestTurnsInABatch * clients));
}

Outcome simulate(const Setup& setup, const Features& features, const Drive& drive,
                 const Effort& effort, const InterruptCheck& check_interrupt) {
  Server server(setup, features, drive);
  Outcome outcome;
  Tally tally;
  if (drive.statement_limit) {
    tally = server.run(*drive.statement_limit, nullptr, check_interrupt);
  } else {
    std::tie(tally, outcome.relative_error) =
        measure_long_run(setup, server, drive, effort, check_interrupt);
  }
  const double transactions = tally.statements / setup.workload.statements_per_transaction();
  // A fixed rate is known exactly, and figures per second should not carry its sampling noise.
  if (drive.rate_tps) tally.elapsed_ns = 1e9 * transactions / *drive.rate_tps;
  outcome.tps = 1e9 * transactions / tally.elapsed_ns;
  outcome.per_transaction.add(tally.usage, 1 / transactions);
  outcome.counts_per_transaction.add(tally.counts, 1 / transactions);
  server.routines().report(tally, outcome.report);
  outcome.transaction_latency = std::move(tally.transaction_latency);
  return outcome;
}

}  // namespace pgstatsim
