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
                               .meaning = "The number of vCPUs in use.",
                               .is_whole = true,
                               .if_absent = kCannotBe};
inline constexpr Figure kConnections{.name = "clients",
                                     .unit = Unit::kCount,
                                     .meaning = "The number of connections that send statements.",
                                     .is_whole = true,
                                     .if_absent = kCannotBe};

inline constexpr Figure kBaseTps =
    always("baseline_tps", Unit::kTps,
           "The throughput of the baseline, which is the same server without statistics unless "
           "`--against` says otherwise. `--rate` caps it.");
inline constexpr Figure kTps = always(
    "tps", Unit::kTps, "The throughput of the server with its statistics. `--rate` caps it.");
inline constexpr Figure kLossPct =
    always("loss_pct", Unit::kPercent,
           "How much lower `tps` is than `baseline_tps`. It is negative for a gain.");
inline constexpr Figure kLossPctLow =
    always("loss_pct_low", Unit::kPercent, "The lower end of the 90% interval of `loss_pct`.");
inline constexpr Figure kLossPctHigh =
    always("loss_pct_high", Unit::kPercent, "The upper end of the 90% interval of `loss_pct`.");
inline constexpr Figure kSamplingErrorPoints =
    always("sampling_error_points", Unit::kPoints,
           "The standard error of the loss that comes from the simulator's random numbers alone. "
           "It is 0 for the analytic model.");

inline constexpr Figure kBaseCapacityTps = always(
    "baseline_capacity_tps", Unit::kTps, "The highest throughput that the baseline can reach.");
inline constexpr Figure kCapacityTps =
    always("capacity_tps", Unit::kTps,
           "The highest throughput that the server can reach with its statistics.");
inline constexpr Figure kCapacityLossPct = always(
    "capacity_loss_pct", Unit::kPercent,
    "The loss of throughput at full load. Under `--rate`, this is the headroom that is lost.");
inline constexpr Figure kCapacityLossPctLow =
    always("capacity_loss_pct_low", Unit::kPercent,
           "The lower end of the 90% interval of `capacity_loss_pct`.");
inline constexpr Figure kCapacityLossPctHigh =
    always("capacity_loss_pct_high", Unit::kPercent,
           "The upper end of the 90% interval of `capacity_loss_pct`.");
inline constexpr Figure kLoadTps{
    .name = "load_tps",
    .unit = Unit::kTps,
    .meaning = "The fixed load that was asked about: `--rate`, times `--load-factor`."};
inline constexpr Figure kLoadFactorLimit{.name = "load_factor_limit",
                                         .unit = Unit::kCount,
                                         .meaning =
                                             "Under a fixed load, the multiple of the observed "
                                             "load at which the server runs out of capacity."};
inline constexpr Figure kBusyConnections{
    .name = "capacity_clients",
    .unit = Unit::kCount,
    .meaning =
        "The number of busy connections at which the server reaches its capacity. Under `--rate` "
        "it is the number that gives the most throughput, and otherwise all of them.",
    .is_whole = true};
inline constexpr Figure kBaseCpuPct =
    always("baseline_cpu_pct", Unit::kPercent, "The CPU utilization of the baseline.");
inline constexpr Figure kCpuPct =
    always("cpu_pct", Unit::kPercent, "The CPU utilization of the server with its statistics.");

inline constexpr Figure kCollapsedTimePct{
    .name = "collapsed_time_pct",
    .unit = Unit::kPercent,
    .meaning =
        "With all connections busy, the share of the time in which so many backends spin for one "
        "spinlock that the throughput collapses."};
inline constexpr Figure kCollapseRiskPct{
    .name = "collapse_risk_pct",
    .unit = Unit::kPercent,
    .meaning =
        "The chance that the server is really collapsed for more than half of the time, since the "
        "cost of that spinlock is uncertain."};

/// Percentiles of the time of a transaction.
struct Latencies {
  Figure p50;
  Figure p99;
  Figure p999;
};

inline constexpr Latencies kBaseLatencies{
    .p50 = {"baseline_latency_p50_ms", Unit::kMilliseconds,
            "The median latency of a transaction on the baseline. Only the simulator gives "
            "latencies."},
    .p99 = {"baseline_latency_p99_ms", Unit::kMilliseconds,
            "The 99th percentile of the latency on the baseline."},
    .p999 = {"baseline_latency_p999_ms", Unit::kMilliseconds,
             "The 99.9th percentile of the latency on the baseline."}};
inline constexpr Latencies kLatencies{
    .p50 = {"latency_p50_ms", Unit::kMilliseconds,
            "The median latency of a transaction on the server with its statistics."},
    .p99 = {"latency_p99_ms", Unit::kMilliseconds,
            "The 99th percentile of the latency with statistics."},
    .p999 = {"latency_p999_ms", Unit::kMilliseconds,
             "The 99.9th percentile of the latency with statistics."}};

inline constexpr Figure kActiveBackends =
    always("active_backends", Unit::kCount,
           "How many backends `pg_stat_activity` would show as active, on average. Those that "
           "wait for the disk, a flush, a row lock or a sleep are left out.");
inline constexpr Figure kWaitingBackends{.name = "waiting_backends",
                                         .unit = Unit::kCount,
                                         .meaning =
                                             "How many further backends are active but wait for "
                                             "the disk, a flush, a row lock or a sleep."};
inline constexpr Figure kWaitCpuPct = always(
    "wait_cpu_pct", Unit::kPercent, "The share of `active_backends` that shows no wait event.");
inline constexpr Figure kWaitLwLockPct =
    always("wait_lwlock_pct", Unit::kPercent,
           "The share of `active_backends` whose wait event is an LWLock.");
inline constexpr Figure kWaitSpinDelayPct =
    always("wait_spin_delay_pct", Unit::kPercent,
           "The share of `active_backends` whose wait event is SpinDelay, a sleep on a spinlock.");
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
                                      .meaning = "How long `bulk-copy` takes on the baseline."};
inline constexpr Figure kElapsedS{
    .name = "elapsed_s",
    .unit = Unit::kSeconds,
    .meaning = "How long `bulk-copy` takes on the server with its statistics."};

/// These, and then those of every feature.
const std::vector<const Figure*>& all();

}  // namespace pgstatsim::figures
