#include "models/engines/simulated/simulate.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "models/engines/simulated/steady_run.h"

namespace pgstatsim {
namespace {

/// A batch gives each client so many turns, within the limits after it.
constexpr std::uint64_t kTurnsInABatch = 20;
constexpr std::uint64_t kFewestTurnsInABatch = 3;
constexpr std::uint64_t kShortestBatch = 4'000;
constexpr std::uint64_t kLongestUsualBatch = 20'000;

/// A state that takes less of the time than this is not worth a run.
constexpr double kNegligibleStateShare = 0.002;

struct SpinLockState {
  Steering steering = {};
  double time_share = 1;
};

std::vector<SpinLockState> states_to_run(const Drive& drive) {
  using enum Steering::Towards;
  if (drive.states.edge_spinners == 0) return {SpinLockState{}};
  // A server that keeps up with its rate is calm.
  const double collapsed_share = drive.rate_tps ? 0 : drive.states.collapsed_share;
  std::vector<SpinLockState> states;
  for (const auto& [towards, share] :
       {std::pair{kCalm, 1 - collapsed_share}, std::pair{kCollapse, collapsed_share}}) {
    if (share < kNegligibleStateShare) continue;
    states.push_back(
        {.steering = {.towards = towards, .states = drive.states}, .time_share = share});
  }
  return states;
}

Outcome outcome_of(Tally tally, const Server& server, const Setup& setup, const Drive& drive) {
  Outcome outcome;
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

/// A run in each state of the spinlocks, weighed by their times.
Outcome simulate_long_run(const Setup& setup, const Features& features, const Drive& drive,
                          const Effort& effort, const InterruptCheck& check_interrupt) {
  const std::vector<SpinLockState> states = states_to_run(drive);
  std::vector<std::optional<SteadyRun>> runs(states.size());
  std::vector<SteadyRun::Measured> measured(states.size());
  parallel_for(states.size(), check_interrupt, [&](std::size_t index) {
    const double share = states[index].time_share;
    Effort own = effort;
    own.target_error /= std::sqrt(share);
    own.max_statements =
        static_cast<std::uint64_t>(share * static_cast<double>(effort.max_statements));
    measured[index] = runs[index]
                          .emplace(setup, features, drive, states[index].steering, check_interrupt)
                          .measure(own);
  });

  const double elapsed_ns = measured.front().tally.elapsed_ns / states.front().time_share;
  Tally mean;
  double variance = 0;
  for (std::size_t index = 0; const auto& [tally, relative_error] : measured) {
    const double weight = states[index++].time_share * elapsed_ns / tally.elapsed_ns;
    mean.add(tally, weight);
    variance += std::pow(weight * tally.statements * relative_error, 2);
  }
  Outcome outcome = outcome_of(mean, runs.back().value().server(), setup, drive);
  outcome.relative_error = std::sqrt(variance) / mean.statements;
  for (const auto& one : measured) outcome.simulated_statements += one.tally.statements;
  return outcome;
}

}  // namespace

std::uint64_t batch_statements(const Setup& setup) {
  const auto clients = static_cast<std::uint64_t>(setup.clients);
  return std::clamp(kTurnsInABatch * clients, kShortestBatch,
                    std::max(kLongestUsualBatch, kFewestTurnsInABatch * clients));
}

Outcome simulate(const Setup& setup, const Features& features, const Drive& drive,
                 const Effort& effort, const InterruptCheck& check_interrupt) {
  if (!drive.statement_limit)
    return simulate_long_run(setup, features, drive, effort, check_interrupt);
  Server server(setup, features, drive);
  return outcome_of(server.run(*drive.statement_limit, nullptr, check_interrupt), server, setup,
                    drive);
}

}  // namespace pgstatsim
