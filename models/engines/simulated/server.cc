#include "models/engines/simulated/server.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "models/resources/spinlock.h"

namespace pgstatsim {
namespace {

/// A statement's work is this share of its mean, plus an exponential rest.
constexpr double kFixedWorkShare = 0.7;

/// A stretch that waits for its boundary, or for a backlog to clear, grows this much at most.
constexpr double kLongestStretch = 8;

constexpr std::uint64_t kEventsBetweenInterruptChecks = 20'000;

/// Well short of the clock's end, so that no one round of statements can pass that.
constexpr double kLongestRunNs = 3e18;
constexpr double kFewestRounds = 30;

/// About a time slice, so that a piece of a long statement delays the others as the whole does.
constexpr double kRestPieceNs = 3e6;

/// Slicing a very long statement finer than this would only add events.
constexpr double kMostSlicesPerStatement = 4;

std::uint64_t seed_of(const Setup& setup, std::uint64_t replica) {
  return setup.seed ^ sim::scramble(replica);
}

sim::SchedulerCosts scheduler_for(const Setup& setup, double statement_ns) {
  sim::SchedulerCosts scheduler = scheduler_costs(setup.machine.costs);
  if (scheduler.time_slice != sim::Duration{}) {
    scheduler.time_slice =
        std::max(scheduler.time_slice, sim::from_ns(statement_ns / kMostSlicesPerStatement));
  }
  return scheduler;
}

}  // namespace

void check_run_length(double run_ns) {
  if (run_ns <= kLongestRunNs) return;
  throw InputError(
      "the run would take over 95 years of simulated time; check the rate, the statements and the "
      "measured figure, or use model analytic");
}

Server::Server(const Setup& setup, const Features& features, const Drive& drive,
               std::uint64_t replica)
    : setup_(setup),
      drive_(drive),
      own_work_(setup, drive.work_scale),
      long_statements_(setup, own_work_),
      source_(setup.workload),
      host_(setup.machine.costs, setup.topology,
            scheduler_for(setup, std::max(own_work_.mean.cpu_ns(), drive.feature_work_ns)),
            seed_of(setup, replica)),
      unsent_statements_(
          drive.statement_limit.value_or(std::numeric_limits<std::uint64_t>::max())) {
  const double statement_ns = own_work_.mean.cpu_ns() + own_work_.mean.wait_ns;
  check_run_length(kFewestRounds * setup.clients * statement_ns);
  check_run_length(static_cast<double>(drive.statement_limit.value_or(0)) * statement_ns /
                   setup.busy_vcpus());
  const auto pipeline = static_cast<std::uint32_t>(setup.pipeline);
  const std::uint32_t steps = setup.workload.statements_per_transaction();
  if (pipeline % steps == 0) whole_transactions_per_round_trip_ = pipeline / steps;
  const Caches caches = setup.caches();
  host_.resume_ns = host_.costs.resume_ns(caches.crowded_share(setup.clients),
                                          setup.topology.pair_shares(setup.busy_vcpus()).nothing);
  host_.any_transfer_ns = setup.topology.transfer_from_any_ns(setup.busy_vcpus());
  host_.fight_ns = fight_ns_by_spinners(host_.costs, setup.topology, setup.busy_vcpus());
  host_.cold_factor = own_work_.cold_factor(host_.costs, caches.crowded_share(setup.clients));
  host_.has_atomic_lwlock = setup.rules.has_atomic_lwlock;
  for (int sleepers = 0; sleepers <= setup.clients; ++sleepers) {
    slowdown_by_sleepers_.push_back(
        own_work_.cold_factor(host_.costs, caches.crowded_share(setup.clients - sleepers)));
  }
  if (own_work_.waiting_share > 0) own_wait_ = host_.tally.usage.open(causes::kOwnWork, &kOwnWait);
  routines_.emplace(features, host_, setup.clients, drive.work_scale);
  if (drive.rate_tps) {
    arrival_gap_ns_ = 1e9 * std::max(whole_transactions_per_round_trip_, 1U) / *drive.rate_tps;
    pause_luck_.emplace(routines_->episodes(), 1 / arrival_gap_ns_);
  }
  for (int client = 0; client < setup.clients; ++client) {
    Backend& backend = backends_.emplace_back(host_, client, seed_of(setup, replica));
    if (long_statements_.has_rests()) backend.owed_pieces = host_.random.uniform();
    if (!setup.starts_empty) backend.spins_per_delay = SpinLocks::kMostSpins;
    backend.life = serve(backend);
  }
}

sim::Task Server::serve(Backend& backend) {
  const Workload& workload = setup_.workload;
  const std::uint32_t steps = workload.statements_per_transaction();
  const auto pipeline = static_cast<std::uint32_t>(setup_.pipeline);
  const bool is_answered = !workload.is_bulk_load();
  for (Cycle step{steps}, place{pipeline}; unsent_statements_ > 0;
       step.advance(), place.advance()) {
    --unsent_statements_;
    ++backend.statements;
    const Statement statement =
        source_.top_level(step.index, static_cast<int>(backend.client), backend.random);
    const QueryGroup& group = workload.groups[statement.group];
    const Phases& work = long_statements_.cut_by_group[statement.group];
    const double size = kFixedWorkShare + backend.random.exponential(1 - kFixedWorkShare);

    const sim::Duration idle = turn_to_client(backend, step.is_first(), place.is_first());
    if (idle > sim::Duration{}) co_await backend.delay(idle);
    const sim::Time idle_since = backend.now();
    spend_own_work(backend, size * work.exchange_ns, size * spared_contention_ns());
    const sim::Duration idle_work = backend.busy_until() - idle_since;

    if (place.is_first()) co_await routines_->run(Hook::kSocket, backend, statement);
    if (setup_.parses(group)) {
      spend_own_work(backend, size * work.parse_ns);
      co_await routines_->run(Hook::kParse, backend, statement);
    }
    if (work.plan_ns > 0) spend_own_work(backend, size * work.plan_ns);
    if (setup_.plans(group)) co_await routines_->run(Hook::kPlan, backend, statement);
    co_await routines_->run(Hook::kStart, backend, statement);
    spend_own_work(backend, size * work.execute_ns);
    if (work.wait_ns > 0) co_await wait_on_own(backend, size * work.wait_ns, host_.costs.sleep_ns);
    if (const std::uint32_t count = source_.nested_count(backend.random)) {
      co_await run_nested(backend, count, size);
    }
    co_await routines_->run(Hook::kExecute, backend, statement);
    if (is_answered && (step.is_last() || workload.commits_each_statement)) {
      co_await routines_->run(Hook::kCommit, backend, statement);
    }
    if (is_answered && place.is_last()) {
      co_await routines_->run(Hook::kSocket, backend, statement);
    }
    co_await backend.run();

    const sim::Time active_since = std::max(idle_since, backend.arrived_at()) + idle_work;
    host_.tally.usage.active_ns += sim::to_ns(backend.now() - active_since);
    backend.cut_from_transaction +=
        sim::from_ns(size * long_statements_.rest_ns_by_group[statement.group]);
    end_statement(backend, step.is_last());
    if (step.is_last()) co_await do_rests_if_due(backend);
  }
  co_await routines_->run(Hook::kDisconnect, backend, {});
  backend.leave();
}

/// As with pgbench's --rate or a pool, the connection that has been free longest takes the next
/// arrival, and latency counts from when that was due. A pipeline's transactions arrive together.
sim::Time Server::next_due(Backend& backend, bool starts_round_trip) {
  if (!starts_round_trip && whole_transactions_per_round_trip_ > 0) return backend.transaction_due;
  if (!pause_luck_) return backend.now();
  last_arrival_ += sim::from_ns(backend.random.exponential(arrival_gap_ns_));
  pause_luck_->expect(last_arrival_);
  host_.tally.surplus_arrivals_in_pauses += pause_luck_->take_until(backend.now());
  return last_arrival_;
}

/// Returns how long it is until the next statement comes.
sim::Duration Server::turn_to_client(Backend& backend, bool starts_transaction,
                                     bool starts_round_trip) {
  const Costs& costs = host_.costs;
  sim::Time sent = backend.now();
  if (starts_transaction) {
    backend.transaction_due = next_due(backend, starts_round_trip);
    sent = std::max(sent, backend.transaction_due);
  }
  if (!starts_round_trip && sent == backend.now()) return {};
  if (setup_.clients_are_remote) sent += sim::from_ns(costs.network_round_trip_ns);

  if (sent > backend.now()) {
    backend.leave();
    backend.watch_for_arrival();
    return sent - backend.now();
  }
  if (host_.cpu.has_idle_vcpu()) {
    // Client and backend each have a vCPU, and wake each other from idle.
    backend.stall(
        sim::from_ns((kWakesPerRoundTrip * costs.idle_wake_ns) + costs.context_switch_ns));
    backend.renew_slice();
  } else {
    backend.leave();
    backend.watch_for_arrival();
  }
  return {};
}

PGSTATSIM_INLINE sim::Task Server::do_rests_if_due(Backend& backend) {
  if (!long_statements_.has_rests()) return {};
  const double statements_per_piece =
      kRestPieceNs / (long_statements_.rest_cpu_ns + long_statements_.rest_wait_ns);
  backend.owed_pieces += setup_.workload.statements_per_transaction() / statements_per_piece;
  const double pieces = std::floor(backend.owed_pieces);
  backend.owed_pieces -= pieces;
  return pieces > 0 ? do_rests(backend, pieces * statements_per_piece) : sim::Task{};
}

sim::Task Server::do_rests(Backend& backend, double statements) {
  const sim::Time since = backend.now();
  spend_own_work(backend, statements * long_statements_.rest_cpu_ns);
  co_await backend.run();
  const double wait_ns = statements * long_statements_.rest_wait_ns;
  host_.tally.usage.active_ns += sim::to_ns(backend.now() - since) + wait_ns;
  if (wait_ns > 0) co_await wait_on_own(backend, wait_ns, 0);
}

/// The wait for a vCPU that follows is no part of it, unlike that after a lock.
sim::Task Server::wait_on_own(Backend& backend, double wait_ns, double cpu_ns) {
  backend.spend(own_wait_, cpu_ns);
  co_await backend.run();
  backend.leave();
  backend.wait = {Activity::State::kAsleep, own_wait_};
  co_await backend.delay(sim::from_ns(wait_ns));
  backend.wait.reset();
  host_.tally.usage[own_wait_].asleep_ns += wait_ns;
  co_await backend.run();
}

sim::Task Server::run_nested(Backend& backend, std::uint32_t count, double size) {
  for (; count > 0; --count) {
    const Statement nested = source_.nested(static_cast<int>(backend.client), backend.random);
    co_await routines_->run(Hook::kStart, backend, nested);
    spend_own_work(backend, size * long_statements_.cut_by_group[nested.group].execute_ns);
    co_await routines_->run(Hook::kExecute, backend, nested);
  }
}

/// Backends that wait for a spinlock contend for nothing else.
PGSTATSIM_INLINE double Server::spared_contention_ns() const {
  const int waiting = host_.spinners + host_.spin_sleepers;
  if (waiting == 0) return 0;
  const int busy = setup_.busy_vcpus();
  const int working = std::min(busy - host_.spinners, setup_.clients - waiting);
  return own_work_.contention_ns * (busy - std::max(working, 1)) / std::max(busy - 1, 1);
}

PGSTATSIM_INLINE void Server::spend_own_work(Backend& backend, double work_ns, double spared_ns) {
  host_.tally.drawn_work_ns += work_ns;
  backend.spend(Account::kOwnWork,
                std::max(work_ns - spared_ns, 0.0) * slowdown_by_sleepers_[host_.sleepers]);
}

void Server::end_statement(Backend& backend, bool ends_transaction) {
  if (ends_transaction) {
    host_.tally.transaction_latency.record(backend.now() - backend.transaction_due +
                                           std::exchange(backend.cut_from_transaction, {}));
  }
  check_run_length(sim::to_ns(backend.now()));
  const double ended = ++host_.tally.statements;
  if (ended < stretch_statements_) {
    if (boundary_ != nullptr) occurrences_seen_ = boundary_->occurrences;
    return;
  }
  const bool is_at_boundary = boundary_ == nullptr || boundary_->occurrences != occurrences_seen_;
  const bool has_backlog = drive_.rate_tps && sim::to_ns(backend.now() - backend.transaction_due) >
                                                  (1e9 * setup_.clients / *drive_.rate_tps);
  if ((is_at_boundary && !has_backlog) || ended >= kLongestStretch * stretch_statements_ ||
      drive_.statement_limit) {
    stretch_has_ended_ = true;
    host_.simulation.stop();
  }
}

Tally Server::run(std::uint64_t statements, const Episode* boundary,
                  const InterruptCheck& check_interrupt) {
  stretch_statements_ = static_cast<double>(statements);
  boundary_ = boundary;
  stretch_has_ended_ = false;
  const sim::Time start = host_.simulation.now();
  while (!stretch_has_ended_) {
    check_interrupt();
    host_.simulation.run(kEventsBetweenInterruptChecks);
    if (!stretch_has_ended_ && host_.simulation.is_over()) {
      throw std::logic_error("every simulated backend is stuck");
    }
  }
  host_.tally.elapsed_ns = sim::to_ns(host_.simulation.now() - start);
  return host_.tally.take();
}

}  // namespace pgstatsim
