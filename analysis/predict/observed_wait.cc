#include "analysis/predict/observed_wait.h"

#include <algorithm>
#include <cmath>

#include "analysis/predict/anchor.h"
#include "base/roots.h"
#include "models/postgres/parameters.h"
#include "workloads/waiting.h"

namespace pgstatsim {
namespace {

using namespace parameters;

/// Even if every sampled session waited, a statement needs some CPU time.
constexpr double kMostWaitingShare = 0.999;

double active_cpu_ns(const Phases& phases) { return phases.cpu_ns() - phases.exchange_ns; }

double wait_ms_from_cpu(Scenario where, double load_tps, double least_ms, double most_ms,
                        const Context& context) {
  const auto excess = [&](double wait_ms) {
    where.set_number(kWaitMs, wait_ms);
    const Configuration server(where, Configuration::Side::kCandidate, context, {});
    return 1 - (busy_pct_at(server, 1, load_tps) / where.number(kObservedCpuPct));
  };
  return find_root(excess, least_ms, most_ms, 1e-6 * most_ms);
}

}  // namespace

std::optional<double> wait_ms_from_shares(const Scenario& where, std::optional<double> load_tps,
                                          const Context& context) {
  const bool has_cpu = where.has(kObservedCpuPct) && load_tps;
  if (where.has(kWaitMs) || !(has_cpu || where.has(kObservedWaitingPct))) return std::nullopt;
  const Configuration server(where, Configuration::Side::kCandidate, context, {});
  const Setup& setup = server.setup();
  const Phases likely = server.analytic().mean_phases(1);
  const std::optional<double> waiting_pct = where.given_number(kObservedWaitingPct);
  const double share = std::min(waiting_pct.value_or(0) / 100, kMostWaitingShare);

  // An export has timed its statements, and only the split of that time is in doubt.
  if (const WaitRange range = wait_range(setup.workload); range.most_ns > 0) {
    const double least_ms = std::min(range.least_ns / 1e6, kWaitMs.max);
    const double most_ms = std::min(range.most_ns / 1e6, kWaitMs.max);
    if (has_cpu) return wait_ms_from_cpu(where, *load_tps, least_ms, most_ms, context);
    return std::clamp(share * (active_cpu_ns(likely) + likely.wait_ns) / 1e6, least_ms, most_ms);
  }
  if (!waiting_pct) return std::nullopt;
  const Phases observed = server.analytic().mean_phases(
      has_cpu ? solve_cpu_anchor(server, *load_tps, where.number(kObservedCpuPct)).work_scale : 1);
  double wait_ns = active_cpu_ns(observed) * share / (1 - share);
  if (const auto tps = where.given_number(kObservedTps); tps && !has_cpu) {
    // Flat out, either the vCPUs are full or the connections are.
    const double statement_ns = 1e9 / *tps / setup.workload.statements_per_transaction();
    wait_ns =
        statement_ns * std::min(setup.topology.vcpus * share / (1 - share), setup.clients * share);
  }
  return std::min(wait_ns / 1e6, kWaitMs.max);
}

double wait_ms_from_throughput(const Scenario& where, Configuration::Side side, double work_scale,
                               double tps, const Context& context) {
  const Configuration server(where, side, context, {});
  const auto excess = [&](double wait_ms) {
    Scenario trial = where;
    trial.set_number(kWaitMs, wait_ms);
    trial.set_number(kClients, server.setup().clients);
    return (tps / Configuration(trial, side, context, {}).analytic().tps(work_scale)) - 1;
  };
  const double longest_ms = std::min(1e3 * server.setup().clients / tps, kWaitMs.max);
  return find_root(excess, 0, longest_ms, 1e-5 * longest_ms);
}

}  // namespace pgstatsim
