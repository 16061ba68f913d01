#include "models/resources/spinlock_crowd.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/resources/spinlock.h"
#include "models/resources/spinlock_fight.h"

namespace pgstatsim {
namespace {

/// Each further sleep of a spinner is from one to two times as long as its last.
constexpr double kMeanSleepGrowth = 1.5;

/// A lock that is never busier than this, whatever the crowd, works any crowd off at once.
constexpr double kLeastTroublingLoad = 0.6;

/// So few spinners come and go by chance, and are no state of their own.
constexpr std::size_t kSmallestCrowd = 3;

/// The drift is normal, and is taken at so many points on each side, this many deviations apart.
constexpr int kDriftPoints = 5;
constexpr double kDriftStep = 0.4;

/// A state that lasts this long never ends, and longer times would overflow.
constexpr double kForeverNs = 1e60;

/// Keeps the proportions of the times.
void cap_at_forever(std::vector<double>& ns_by_level, double latest_ns, double& flow) {
  constexpr double kShrink = 1e-20;
  if (latest_ns < kForeverNs) return;
  for (double& ns : ns_by_level) ns *= kShrink;
  flow *= kShrink;
}

double total_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// What a pass spends asleep on average. The winner is drawn anew at each hand-over.
double sleep_ns_per_pass(double try_ns, double mean_wait_ns) {
  if (mean_wait_ns == 0) return 0;
  const double tries_out = std::exp(-SpinLocks::kMostSpins * try_ns / mean_wait_ns);
  return SpinLocks::kFirstSleepNs * tries_out * stretch(kMeanSleepGrowth * tries_out);
}

}  // namespace

void SpinLockCrowd::LongRun::add(const LongRun& other, double weight) {
  statements_per_ns += weight * other.statements_per_ns;
  spinners += weight * other.spinners;
  sleepers += weight * other.sleepers;
  spared_vcpus += weight * other.spared_vcpus;
  states.collapsed_share += weight * other.states.collapsed_share;
}

bool SpinLockCrowd::may_gather(const Load& calm, const HotLock& lock) {
  // No estimate of a hand-over is ever taken to be off by more.
  constexpr double kLargestTimeFactor = 3;
  const double longest_ns =
      lock.hold_ns + (calm.costs.spinner_transfers * calm.vcpus * calm.transfer_ns);
  return calm.vcpus > kSmallestCrowd &&
         kLargestTimeFactor * calm.statements_per_ns * lock.passes_per_statement * longest_ns >
             kLeastTroublingLoad;
}

SpinLockCrowd::SpinLockCrowd(const Load& calm, const HotLock& lock,
                             const Surroundings& surroundings, const std::vector<double>& fight_ns)
    : costs_(calm.costs),
      passes_per_statement_(lock.passes_per_statement),
      preemptions_per_ns_(surroundings.preemptions_per_ns) {
  const double interrupted = 1 + (costs_.interruptions_per_s * costs_.interruption_ns / 1e9);
  const double on_vcpu_share = surroundings.on_vcpu_ns / (surroundings.on_vcpu_ns + calm.away_ns);
  double highest_load = 0;
  for (std::size_t level = 0; static_cast<double>(level) < calm.vcpus; ++level) {
    const auto spinners = static_cast<double>(level);
    const double hand_over_ns =
        interrupted * contended_hold_ns(lock.hold_ns, fight_ns[level], surroundings.cold_factor);
    const double sleepers =
        sleep_ns_per_pass(SpinLocks::try_ns(costs_, fight_ns[level]), spinners * hand_over_ns) /
        hand_over_ns;
    const double awake = calm.clients - spinners - sleepers;
    if (awake < 1) break;
    const double working = std::min(calm.vcpus - spinners, awake * on_vcpu_share);
    const double spared_ns = surroundings.contention_ns *
                             (calm.vcpus - std::min(calm.vcpus - spinners, awake)) /
                             (calm.vcpus - 1);
    const double statements_per_ns =
        std::min(calm.statements_per_ns, working / (surroundings.on_vcpu_ns - spared_ns));
    const Level& added =
        levels_.emplace_back(hand_over_ns, statements_per_ns * passes_per_statement_, sleepers,
                             statements_per_ns * spared_ns);
    if (added.arrivals_per_ns * hand_over_ns <= highest_load) continue;
    highest_load = added.arrivals_per_ns * hand_over_ns;
    edge_ = level;
  }
}

SpinLockCrowd::LongRun SpinLockCrowd::long_run(double time_factor) const {
  const Level& edge = levels_[edge_];
  if (edge_ < kSmallestCrowd ||
      time_factor * edge.arrivals_per_ns * edge.hand_over_ns < kLeastTroublingLoad) {
    return {.statements_per_ns = levels_[0].arrivals_per_ns / passes_per_statement_};
  }
  LongRun sum;
  double weights = 0;
  for (int point = -kDriftPoints; point <= kDriftPoints; ++point) {
    const double deviations = point * kDriftStep;
    const double weight = std::exp(-deviations * deviations / 2);
    sum.add(without_drift(time_factor * std::exp(deviations * costs_.hand_over_drift)), weight);
    weights += weight;
  }
  LongRun mean{.states = {.edge_spinners = edge_,
                          .gathering_ns = static_cast<double>(edge_) / edge.arrivals_per_ns}};
  mean.add(sum, 1 / weights);
  return mean;
}

SpinLockCrowd::LongRun SpinLockCrowd::without_drift(double time_factor) const {
  // A hand-over's time hardly varies. These rates have the crowd's true drift, and the tail of a
  // queue with fixed service times, which falls with the square of the load.
  std::vector<Rates> rates;
  rates.reserve(levels_.size());
  for (const Level& level : levels_) {
    const double hand_over_ns = time_factor * level.hand_over_ns;
    const double load = level.arrivals_per_ns * hand_over_ns;
    const double down_per_ns = 1 / (hand_over_ns * (1 + load));
    rates.push_back({.up_per_ns = load * load * down_per_ns, .down_per_ns = down_per_ns});
  }
  const std::vector<double> calm = calm_ns_by_level(rates);
  const std::vector<double> collapsed = collapsed_ns_by_level(rates);
  const double calm_ns = 1 / ((1 / total_of(calm)) + disturbances_per_ns(time_factor));
  const double collapsed_share = total_of(collapsed) / (total_of(collapsed) + calm_ns);

  LongRun mixed{.states = {.collapsed_share = collapsed_share}};
  mixed.add(mean_over(calm), 1 - collapsed_share);
  mixed.add(mean_over(collapsed), collapsed_share);
  return mixed;
}

/// Of those that stop a holder until the crowd grows by itself. A preemption always does.
double SpinLockCrowd::disturbances_per_ns(double time_factor) const {
  double long_enough_share = 1;
  for (std::size_t index = 0; index < edge_; ++index) {
    const Level& level = levels_[index];
    if (time_factor * level.arrivals_per_ns * level.hand_over_ns >= 1) break;
    const double arrivals = level.arrivals_per_ns * costs_.interruption_ns;
    long_enough_share *= arrivals / (1 + arrivals);
  }
  const double held_share =
      std::min(1.0, time_factor * levels_[0].arrivals_per_ns * levels_[0].hand_over_ns);
  return held_share *
         (preemptions_per_ns_ + (long_enough_share * costs_.interruptions_per_s / 1e9));
}

/// From no crowd until chance alone takes it to the edge: it rises past each level once more than
/// it falls past it.
std::vector<double> SpinLockCrowd::calm_ns_by_level(const std::vector<Rates>& rates) const {
  std::vector<double> ns_by_level(edge_ + 1);
  double flow = 1;
  for (std::size_t above = edge_; above > 0; --above) {
    ns_by_level[above - 1] =
        (flow + (ns_by_level[above] * rates[above].down_per_ns)) / rates[above - 1].up_per_ns;
    cap_at_forever(ns_by_level, ns_by_level[above - 1], flow);
  }
  return ns_by_level;
}

/// From the edge until nobody spins: it falls past each level below the edge once more.
std::vector<double> SpinLockCrowd::collapsed_ns_by_level(const std::vector<Rates>& rates) const {
  std::vector<double> ns_by_level(rates.size());
  double flow = 1;
  for (std::size_t level = 1; level < rates.size(); ++level) {
    const double rises = ns_by_level[level - 1] * rates[level - 1].up_per_ns;
    ns_by_level[level] = (rises + (level <= edge_ ? flow : 0)) / rates[level].down_per_ns;
    cap_at_forever(ns_by_level, ns_by_level[level], flow);
  }
  return ns_by_level;
}

SpinLockCrowd::LongRun SpinLockCrowd::mean_over(const std::vector<double>& ns_by_level) const {
  const double total_ns = total_of(ns_by_level);
  LongRun mean;
  for (std::size_t index = 0; index < ns_by_level.size(); ++index) {
    const Level& level = levels_[index];
    mean.add({.statements_per_ns = level.arrivals_per_ns / passes_per_statement_,
              .spinners = static_cast<double>(index),
              .sleepers = level.sleepers,
              .spared_vcpus = level.spared_vcpus},
             ns_by_level[index] / total_ns);
  }
  return mean;
}

}  // namespace pgstatsim
