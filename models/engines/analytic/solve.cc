#include "models/engines/analytic/solve.h"

#include <algorithm>
#include <cmath>

#include "base/roots.h"
#include "models/engines/analytic/queues.h"
#include "models/resources/spinlock_fight.h"

namespace pgstatsim {
namespace {

/// The number of busy vCPUs and the time of a statement depend on each other, but only weakly.
constexpr int kRounds = 3;

constexpr double kLogStep = 1e-4;

/// Beyond this share of the loss, waiting is too much of the answer for mean values to settle it.
constexpr double kTrustedUtilization = 0.7;

/// At the edge of a collapse, utilization can seem not to rise with the rate at all.
constexpr double kLeastUtilizationSlope = 0.1;

/// Sleep on LWLocks explains idle vCPUs once it is this much of the time away.
constexpr double kNotableShareOfAway = 0.5;

/// With this share of the clients asleep on LWLocks, woken ones queue for a vCPU before the next
/// can be woken. Mean values miss how long such a convoy lasts.
constexpr double kConvoyShareOfClients = 0.03;

/// The search for the throughput goes down by a factor of e so many times at most.
constexpr int kMostStepsDown = 60;

/// At this rate no statement meets another.
constexpr double kOneADayPerNs = 1e-14;

}  // namespace

double AnalyticModel::State::cpu_utilization() const {
  return load.statements_per_ns * (on_vcpu_ns + demand.idle_ns) / load.vcpus;
}

double AnalyticModel::State::client_utilization() const {
  return load.statements_per_ns *
         (on_vcpu_ns + demand.usage.asleep_ns() + load.away_ns + load.run_queue_ns) / load.clients;
}

double AnalyticModel::State::utilization() const {
  return std::max({cpu_utilization(), client_utilization(), serial_utilization()});
}

AnalyticModel::AnalyticModel(const Setup& setup, const Features& features)
    : setup_(setup),
      features_(features),
      work_(setup, 1),
      pairs_(setup.topology.pair_shares(setup.busy_vcpus())),
      crowded_share_(setup.caches().crowded_share(setup.clients)),
      occasions_(setup),
      pricing_(*this, setup.machine.costs) {}

AnalyticModel::Pricing::Pricing(const AnalyticModel& model, const Costs& own_costs,
                                double work_scale)
    : costs(own_costs),
      script(script_of(model.features_, own_costs, work_scale)),
      visits(script, model.occasions_, 0) {}

double AnalyticModel::away_ns() const {
  const double network_ns =
      setup_.clients_are_remote ? setup_.machine.costs.network_round_trip_ns : 0;
  return (network_ns * setup_.round_trips_per_statement()) + work_.mean.wait_ns;
}

AnalyticModel::State AnalyticModel::state_at(const Pricing& pricing, double work_scale,
                                             double statements_per_ns, double run_queue_ns,
                                             bool has_fixed_rate) const {
  const Costs& costs = pricing.costs;
  if (!pricing.script.holds_for(work_scale)) {
    pricing.script = script_of(features_, costs, work_scale);
    pricing.visits = Visits(pricing.script, occasions_, 0);
  }
  std::optional<Visits> at_this_rate;
  if (pricing.visits.depend_on_rate) {
    at_this_rate.emplace(pricing.script, occasions_, statements_per_ns / setup_.clients);
  }
  sim::Topology topology = setup_.topology;
  apply_costs(costs, topology);
  const double own_ns = work_ns(work_scale) * work_.cold_factor(costs, crowded_share_);
  State state{.load = {.costs = costs,
                       .clients = static_cast<double>(setup_.clients),
                       .vcpus = static_cast<double>(setup_.busy_vcpus()),
                       .statements_per_ns = statements_per_ns,
                       .away_ns = away_ns(),
                       .transfer_ns = topology.mean_transfer_ns(pairs_),
                       .run_queue_ns = run_queue_ns,
                       .resume_ns = costs.resume_ns(crowded_share_, pairs_.nothing),
                       .has_spare_vcpu = setup_.clients < topology.vcpus,
                       .has_fixed_rate = has_fixed_rate}};
  Load& load = state.load;
  const double surplus_clients = setup_.clients - topology.vcpus;
  double busy = std::min(load.vcpus, statements_per_ns * own_ns * topology.smt_factor);
  double away = statements_per_ns * load.away_ns;
  for (int round = 0; round < kRounds; ++round) {
    // A vCPU is idle when more clients are away than there are to spare; that number is geometric.
    const double spare_chance =
        surplus_clients < 0 ? 1 : std::pow(away / (1 + away), surplus_clients + 1);
    load.idle_chance = surplus_clients <= 0 ? 1 : spare_chance;
    load.slowdown = has_fixed_rate ? topology.slowdown_at_random(busy, setup_.busy_vcpus())
                                   : topology.slowdown(busy);
    const double round_trip_ns =
        costs.context_switch_ns +
        (costs.idle_wake_ns *
         (setup_.clients_are_remote ? load.idle_chance : kWakesPerRoundTrip * spare_chance));
    const double sleep_ns =
        costs.sleep_ns + costs.context_switch_ns + (costs.idle_wake_ns * load.idle_chance);
    load.statement_ns = (own_ns * load.slowdown) +
                        (round_trip_ns * setup_.round_trips_per_statement()) +
                        (sleep_ns * work_.waiting_share);
    state.demand.clear();
    solve_queues(at_this_rate ? *at_this_rate : pricing.visits, load, state.demand);
    state.on_vcpu_ns = load.statement_ns + state.demand.usage.cpu_ns();

    const double unpaused_rate = statements_per_ns * state.demand.unpaused_factor(load);
    busy = std::min(load.vcpus, unpaused_rate * state.on_vcpu_ns);
    away = std::max(0.0, (unpaused_rate * (state.demand.usage.asleep_ns() + load.away_ns)) -
                             (unpaused_rate * state.demand.paused_ns * (load.clients - 1)));
  }
  state.own_work_of_features_ns = state.demand.usage[Account::kOwnWork].cpu_ns;
  state.demand.usage[Account::kOwnWork].cpu_ns += own_ns * load.slowdown;
  return state;
}

double AnalyticModel::solve_statements_per_ns(double work_scale) const {
  const auto excess = [&](double log_rate) {
    return std::log(state_at(pricing_, work_scale, std::exp(log_rate)).utilization());
  };
  double high = std::log(setup_.busy_vcpus() / work_ns(work_scale));
  for (int step = 0; step < kMostStepsDown && excess(high - 1) > 0; ++step) high -= 1;
  return std::exp(find_root(excess, high - 1, high, 1e-7));
}

std::optional<SpinLockCrowd> AnalyticModel::crowd_at(const State& calm, double work_scale) const {
  const Load& load = calm.load;
  if (!SpinLockCrowd::may_gather(load, calm.demand.hot_lock)) return std::nullopt;
  const double cold_factor = work_.cold_factor(load.costs, crowded_share_);
  SpinLockCrowd::Surroundings surroundings{
      .on_vcpu_ns = calm.on_vcpu_ns,
      .contention_ns =
          work_.contention_ns * std::min(work_scale, 1.0) * load.slowdown * cold_factor,
      .cold_factor = cold_factor,
      .preemptions_per_ns = load.costs.wake_preemption_chance * (1 - load.idle_chance) *
                            load.statements_per_ns * setup_.round_trips_per_statement() /
                            load.vcpus};
  for (const Usage::Line& line : calm.demand.usage.lines()) {
    if (line.waited_for != nullptr) surroundings.on_vcpu_ns -= line.cpu_ns;
  }
  return SpinLockCrowd(load, calm.demand.hot_lock, surroundings,
                       fight_ns_by_spinners(load.costs, setup_.topology, setup_.busy_vcpus()));
}

AnalyticModel::LongRun AnalyticModel::long_run(double work_scale) const {
  const double rate = solve_statements_per_ns(work_scale);
  LongRun run;
  run.statements_per_transaction_ = setup_.workload.statements_per_transaction();
  run.calm_tps_ = 1e9 * rate / run.statements_per_transaction_;
  if (auto crowd = crowd_at(state_at(pricing_, work_scale, rate), work_scale)) {
    run.crowd_.emplace(std::move(*crowd));
  }
  return run;
}

double AnalyticModel::LongRun::tps(double time_factor) const {
  if (!crowd_) return calm_tps_;
  return 1e9 * crowd_->long_run(time_factor).statements_per_ns / statements_per_transaction_;
}

TwoStates AnalyticModel::LongRun::states(double time_factor) const {
  return crowd_ ? crowd_->long_run(time_factor).states : TwoStates{};
}

double AnalyticModel::own_work_ns(double work_scale) const {
  return work_ns(work_scale) +
         state_at(pricing_, work_scale, kOneADayPerNs).own_work_of_features_ns;
}

double AnalyticModel::feature_work_ns(double work_scale) const {
  const State state = state_at(pricing_, work_scale, kOneADayPerNs);
  return state.on_vcpu_ns - state.load.statement_ns;
}

Usage AnalyticModel::usage_of(const Feature& feature, double work_scale) const {
  Script script(work_scale);
  feature.write_steps(pricing_.costs, script);
  Load load = state_at(pricing_, work_scale, kOneADayPerNs).load;
  load.has_spare_vcpu = false;
  Demand demand;
  solve_queues(Visits(script, occasions_, 1 / own_work_ns(work_scale)), load, demand);
  return demand.usage;
}

std::vector<double> AnalyticModel::log_tps_slopes(double work_scale, const CostList& costs) const {
  // Utilization stays 1, so a cost's effect on it gives that on throughput without a new search.
  const double rate = solve_statements_per_ns(work_scale);
  const auto log_utilization = [&](const Pricing& pricing, double statements_per_ns) {
    return std::log(state_at(pricing, work_scale, statements_per_ns).utilization());
  };
  const double at_rest = log_utilization(pricing_, rate);
  const double by_rate = std::max(log_utilization(pricing_, rate * std::exp(kLogStep)) - at_rest,
                                  kLeastUtilizationSlope * kLogStep);
  std::vector<double> slopes;
  Costs changed = pricing_.costs;
  for (const Cost* cost : costs) {
    changed[*cost] *= std::exp(kLogStep);
    slopes.push_back((at_rest - log_utilization(Pricing(*this, changed, work_scale), rate)) /
                     by_rate);
    changed[*cost] = pricing_.costs[*cost];
  }
  return slopes;
}

/// While the hot lock has collapsed, too few statements come for the other locks to have queues.
void AnalyticModel::add_crowd(const SpinLockCrowd::LongRun& crowd, State& state) {
  if (crowd.states.edge_spinners == 0) return;
  Usage& usage = state.demand.usage;
  const double rate = crowd.statements_per_ns;
  const double calm_share = 1 - crowd.states.collapsed_share;
  const double calm_waiters = usage.line(causes::kSpinning, state.demand.hot_lock.resource).cpu_ns *
                              state.load.statements_per_ns;
  const Usage calm = usage;
  for (const Usage::Line& line : calm.lines()) {
    if (line.waited_for == nullptr || line.cause == &causes::kOwnWork) continue;
    usage.line(*line.cause, line.waited_for).cpu_ns *= calm_share;
    usage.line(*line.cause, line.waited_for).asleep_ns *= calm_share;
  }
  Usage::Line& waits = usage.line(causes::kSpinning, state.demand.hot_lock.resource);
  // A lock that is saturated even without a fight has all spare clients waiting for it.
  waits.cpu_ns = std::max(calm_waiters - crowd.sleepers, crowd.spinners) / rate;
  waits.asleep_ns = crowd.sleepers / rate;
  usage[Account::kOwnWork].cpu_ns -= crowd.spared_vcpus / rate;
  state.load.statements_per_ns = rate;
}

/// Clients that neither run nor sleep on a lock queue for what limits the throughput.
AnalyticModel::State AnalyticModel::with_everyone_placed(const State& full_load,
                                                         double work_scale) const {
  const double rate = full_load.load.statements_per_ns;
  const double unplaced_ns =
      std::max(0.0, 1 - full_load.client_utilization()) * setup_.clients / rate;
  if (full_load.serial_utilization() >= full_load.cpu_utilization()) {
    State state = full_load;
    if (state.demand.serial_waiters == Demand::Waiters::kSleep) {
      state.demand.usage[state.demand.serial_account].asleep_ns += unplaced_ns;
      return state;
    }
    const double spinning_ns =
        std::clamp(((1 - state.cpu_utilization()) * state.load.vcpus / rate), 0.0, unplaced_ns);
    state.demand.usage[state.demand.serial_account].cpu_ns += spinning_ns;
    state.on_vcpu_ns += spinning_ns;
    return state;
  }
  // Woken lock waiters stand in the run queue too, so the lock's queue grows with it.
  const auto state_with = [&](double run_queue_ns) {
    return state_at(pricing_, work_scale, rate, run_queue_ns);
  };
  const State queued = state_with(find_root(
      [&](double run_queue_ns) { return state_with(run_queue_ns).client_utilization() - 1; }, 0,
      unplaced_ns, 1e-6 * unplaced_ns));
  State state = full_load;
  for (const Usage::Line& line : queued.demand.usage.lines()) {
    state.demand.usage.line(*line.cause, line.waited_for).asleep_ns = line.asleep_ns;
  }
  return state;
}

bool AnalyticModel::is_lock_bound(const State& plain, const State& placed) const {
  const auto asleep_ns = [](const State& state) {
    return state.demand.usage.asleep_ns(&causes::kLwLockWaits);
  };
  const bool has_convoy =
      setup_.clients > setup_.topology.vcpus &&
      placed.load.statements_per_ns * asleep_ns(placed) > kConvoyShareOfClients * setup_.clients;
  return has_convoy || plain.serial_utilization() > kTrustedUtilization ||
         plain.on_vcpu_ns < kTrustedUtilization * (plain.on_vcpu_ns + plain.demand.idle_ns) ||
         (plain.cpu_utilization() < kTrustedUtilization &&
          asleep_ns(plain) > kNotableShareOfAway * plain.load.away_ns);
}

Outcome AnalyticModel::solve(const Drive& drive) const {
  const double statements = setup_.workload.statements_per_transaction();
  const double rate = drive.rate_tps ? *drive.rate_tps * statements / 1e9
                                     : solve_statements_per_ns(drive.work_scale);
  const State plain = state_at(pricing_, drive.work_scale, rate, 0, drive.rate_tps.has_value());
  State state = drive.rate_tps ? plain : with_everyone_placed(plain, drive.work_scale);
  Outcome outcome;
  if (!drive.rate_tps) {
    if (const auto crowd = crowd_at(plain, drive.work_scale)) add_crowd(crowd->long_run(), state);
    if (!features_.empty() && is_lock_bound(plain, state)) {
      outcome.report.warnings.emplace_back(
          "a lock limits the throughput here, or nearly so, and there the analytic model can be "
          "off by 10 points or more; check with model sim");
    }
  }

  Usage& usage = state.demand.usage;
  const Phases phases = mean_phases(drive.work_scale);
  if (phases.wait_ns > 0) usage.line(causes::kOwnWork, &kOwnWait).asleep_ns = phases.wait_ns;
  usage.active_ns = usage.cpu_ns() + usage.asleep_ns() -
                    (usage[Account::kOwnWork].cpu_ns * phases.exchange_ns / phases.cpu_ns());
  outcome.tps = 1e9 * state.load.statements_per_ns / statements;
  outcome.per_transaction.add(usage, statements);
  outcome.counts_per_transaction.add(state.demand.counts, statements);
  for (const auto& feature : features_) feature->report_on_average(outcome);
  return outcome;
}

}  // namespace pgstatsim
