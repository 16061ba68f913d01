#include "analysis/predict/full_load.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "models/postgres/parameters.h"

namespace pgstatsim {
namespace {

/// The numbers of busy connections that are tried lie this factor apart.
constexpr double kBusyRatio = 1.35;

/// Throughputs within this share of the best are as good.
constexpr double kAsGoodShare = 0.995;

/// The search upwards ends once the throughput has fallen to this share of the best.
constexpr double kPastThePeakShare = 0.9;

/// The number of connections that are away varies by chance, which the analytic model does not
/// see. So many standard deviations of it are added, unless they cost more than the share after it.
constexpr double kSpareDeviations = 2.5;
constexpr double kAffordableShare = 0.93;

/// Finds the best number of busy connections for one server, by the analytic model.
class BusySearch {
 public:
  using Make = std::function<std::unique_ptr<const Configuration>(std::optional<int> busy)>;

  BusySearch(Make make, double work_scale) : make_(std::move(make)), work_scale_(work_scale) {
    const auto all = make_(std::nullopt);
    const Setup& setup = all->setup();
    connections_ = setup.clients;
    away_ns_ = all->analytic().away_ns() * setup.workload.statements_per_transaction();
    // No number is better than one that just fills the vCPUs, unless a lock says otherwise.
    const double cpu_ns = all->analytic().own_work_ns(work_scale);
    const double filling = setup.topology.vcpus * (1 + (all->analytic().away_ns() / cpu_ns));
    const int first = static_cast<int>(std::min<double>(std::ceil(filling), connections_));
    best_ = first;
    for (int busy = first; busy < connections_ && tps(busy) >= kPastThePeakShare * tps(best_);) {
      busy = std::min(connections_, static_cast<int>(std::ceil(busy * kBusyRatio)));
      if (kAsGoodShare * tps(busy) > tps(best_)) best_ = busy;
    }
    for (int busy = first; busy > 1 && !is_limited_by_connections(busy, cpu_ns, setup);) {
      busy = static_cast<int>(busy / kBusyRatio);
      if (kAsGoodShare * tps(busy) > tps(best_)) best_ = busy;
    }
    const double spare = kSpareDeviations * std::sqrt(tps(best_) * away_ns_ / 1e9);
    const int ample = std::min(connections_, best_ + static_cast<int>(std::lround(spare)));
    if (tps(ample) >= kAffordableShare * tps(best_)) best_ = ample;
  }

  int best() const { return best_; }

  /// `busy`, if that is as good as the best.
  int preferring(int busy) {
    return busy <= connections_ && busy >= best_ && tps(busy) >= kAsGoodShare * tps(best_) ? busy
                                                                                           : best_;
  }

 private:
  double tps(int busy) {
    const auto [found, is_new] = tps_by_busy_.try_emplace(busy);
    if (is_new) found->second = make_(busy)->analytic().tps(work_scale_);
    return found->second;
  }

  /// Whether so few could not reach the best even if they never met.
  bool is_limited_by_connections(int busy, double cpu_ns, const Setup& setup) {
    const double transaction_ns = (cpu_ns * setup.workload.statements_per_transaction()) + away_ns_;
    return 1e9 * busy / kBusyRatio / transaction_ns < tps(best_);
  }

  Make make_;
  double work_scale_;
  int connections_ = 1;
  double away_ns_ = 0;  // Of a transaction.
  int best_ = 1;
  std::map<int, double> tps_by_busy_;
};

}  // namespace

void FullLoad::run(double work_scale) {
  const auto run_one = [work_scale](Server& server) {
    if (server.outcome.tps == 0) server.outcome = server.configuration->run(work_scale);
  };
  candidate.configuration->run_beside([&] { run_one(base); }, [&] { run_one(candidate); });
}

FullLoad with_all_busy(const Scenario& scenario, const Context& context, const Effort& effort,
                       Guess guess) {
  using enum Configuration::Side;
  // The scenario's own errors come first.
  auto candidate = std::make_unique<const Configuration>(scenario, kCandidate, context, effort,
                                                         Variation{.guess = guess});
  return {.base = {std::make_unique<const Configuration>(scenario, kBase, context, effort,
                                                         Variation{.guess = guess})},
          .candidate = {std::move(candidate)}};
}

FullLoad at_capacity(const Scenario& scenario, const Context& context, const Effort& effort,
                     double work_scale, Guess guess) {
  if (!scenario.has(parameters::kRate)) return with_all_busy(scenario, context, effort, guess);
  const auto maker = [&](Configuration::Side side) {
    return [&, side](std::optional<int> busy) {
      return std::make_unique<const Configuration>(
          scenario, side, context, effort, Variation{.guess = guess, .busy_connections = busy});
    };
  };
  const auto make_base = maker(Configuration::Side::kBase);
  const auto make_candidate = maker(Configuration::Side::kCandidate);
  const int busy = BusySearch(make_candidate, work_scale).best();
  // With the same number, both draw the same statements.
  return {.base = {make_base(BusySearch(make_base, work_scale).preferring(busy))},
          .candidate = {make_candidate(busy)}};
}

}  // namespace pgstatsim
