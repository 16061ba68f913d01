#pragma once

#include <vector>

#include "base/figure.h"

/// The figures that belong to no feature. The text of a prediction has its own place for each.
namespace pgstatsim::figures {

constexpr Figure always(std::string_view name, Unit unit, std::string_view meaning) {
  return {.name = name, .unit = unit, .meaning = meaning, .if_absent = kCannotBe};
}

inline constexpr Figure kVcpus{.name = "cores",
                               .unit = Unit::kCount,
                               .meaning = "The vCPUs in use.",
                               .is_whole = true,
                               .if_absent = kCannotBe};
inline constexpr Figure kConnections{.name = "clients",
                                     .unit = Unit::kCount,
                                     .meaning = "The connections that send statements.",
                                     .is_whole = true,
                                     .if_absent = kCannotBe};

inline constexpr Figure kBaseTps =
    always("baseline_tps", Unit::kTps, "The throughput of the base. `--rate` caps it.");
inline constexpr Figure kTps =
    always("tps", Unit::kTps, "The throughput of the scenario's server. `--rate` caps it.");
inline constexpr Figure kLossPct =
    always("loss_pct", Unit::kPercent, "How much lower the second is. It is negative for a gain.");
inline constexpr Figure kLossPctLow =
    always("loss_pct_low", Unit::kPercent, "The lower end of its 90% interval.");
inline constexpr Figure kLossPctHigh = always("loss_pct_high", Unit::kPercent, "The upper end.");
inline constexpr Figure kSamplingErrorPoints =
    always("sampling_error_points", Unit::kPoints,
           "The standard error of the loss from sampling alone. It is 0 for the analytic model.");

inline constexpr Figure kBaseCapacityTps =
    always("baseline_capacity_tps", Unit::kTps, "The most that the base can do.");
inline constexpr Figure kCapacityTps =
    always("capacity_tps", Unit::kTps, "That of the scenario's server.");
inline constexpr Figure kCapacityLossPct =
    always("capacity_loss_pct", Unit::kPercent,
           "The loss at full load, which is the headroom lost under `--rate`.");
inline constexpr Figure kCapacityLossPctLow =
    always("capacity_loss_pct_low", Unit::kPercent, "The lower end of its 90% interval.");
inline constexpr Figure kCapacityLossPctHigh =
    always("capacity_loss_pct_high", Unit::kPercent, "The upper end.");
inline constexpr Figure kLoadTps{
    .name = "load_tps",
    .unit = Unit::kTps,
    .meaning = "The fixed load that was asked about: `--rate`, times `--load-factor`."};
inline constexpr Figure kLoadFactorLimit{
    .name = "load_factor_limit",
    .unit = Unit::kCount,
    .meaning = "Under such a load, the multiple of the observed one at which the server runs out."};
inline constexpr Figure kBusyConnections{
    .name = "capacity_clients",
    .unit = Unit::kCount,
    .meaning =
        "The busy connections at which the scenario's server reaches its capacity: under `--rate` "
        "the number that serves it best, and otherwise all.",
    .is_whole = true};
inline constexpr Figure kBaseCpuPct =
    always("baseline_cpu_pct", Unit::kPercent, "How busy the vCPUs of the base are.");
inline constexpr Figure kCpuPct =
    always("cpu_pct", Unit::kPercent, "How busy those of the scenario's server are.");

inline constexpr Figure kCollapsedTimePct{
    .name = "collapsed_time_pct",
    .unit = Unit::kPercent,
    .meaning =
        "With all connections busy, the share of a long run in which a crowd spins for one "
        "spinlock and slows it."};
inline constexpr Figure kCollapseRiskPct{
    .name = "collapse_risk_pct",
    .unit = Unit::kPercent,
    .meaning =
        "The chance that this share is really over a half, given how well the lock's time is "
        "known."};

/// Percentiles of the time of a transaction.
struct Latencies {
  Figure p50;
  Figure p99;
  Figure p999;
};

inline constexpr Latencies kBaseLatencies{
    .p50 = {"baseline_latency_p50_ms", Unit::kMilliseconds,
            "The median time of a transaction on the base. Only the simulator gives latencies."},
    .p99 = {"baseline_latency_p99_ms", Unit::kMilliseconds, "Its 99th percentile."},
    .p999 = {"baseline_latency_p999_ms", Unit::kMilliseconds, "Its 99.9th percentile."}};
inline constexpr Latencies kLatencies{
    .p50 = {"latency_p50_ms", Unit::kMilliseconds,
            "The median time of a transaction on the scenario's server."},
    .p99 = {"latency_p99_ms", Unit::kMilliseconds, "Its 99th percentile."},
    .p999 = {"latency_p999_ms", Unit::kMilliseconds, "Its 99.9th percentile."}};

inline constexpr Figure kActiveBackends =
    always("active_backends", Unit::kCount,
           "How many backends `pg_stat_activity` would show as active, on average. Those that "
           "wait for the disk, a flush, a row lock or a sleep are left out.");
inline constexpr Figure kWaitingBackends{.name = "waiting_backends",
                                         .unit = Unit::kCount,
                                         .meaning = "How many more are active in such waits."};
inline constexpr Figure kWaitCpuPct =
    always("wait_cpu_pct", Unit::kPercent, "The share of the first that shows no wait event.");
inline constexpr Figure kWaitLwLockPct =
    always("wait_lwlock_pct", Unit::kPercent, "The share that sleeps on an LWLock.");
inline constexpr Figure kWaitSpinDelayPct =
    always("wait_spin_delay_pct", Unit::kPercent, "The share that sleeps on a spinlock.");
inline constexpr Figure kLwLockBackends{.name = "lwlock_backends",
                                        .unit = Unit::kCount,
                                        .meaning = "The backends that sleep on an LWLock.",
                                        .is_internal = true};
inline constexpr Figure kSpinDelayBackends{.name = "spin_delay_backends",
                                           .unit = Unit::kCount,
                                           .meaning = "The backends that sleep on a spinlock.",
                                           .is_internal = true};

inline constexpr Figure kBaseElapsedS{.name = "baseline_elapsed_s",
                                      .unit = Unit::kSeconds,
                                      .meaning = "How long `bulk-copy` takes on the base."};
inline constexpr Figure kElapsedS{.name = "elapsed_s",
                                  .unit = Unit::kSeconds,
                                  .meaning = "How long it takes on the scenario's server."};

/// These, and then those of every feature.
const std::vector<const Figure*>& all();

}  // namespace pgstatsim::figures
