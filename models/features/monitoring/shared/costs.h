#pragma once

#include "models/machine/costs.h"

/// The costs that several kinds of monitoring have in common.
namespace pgstatsim::monitoring {

inline constexpr std::string_view kOnIceLake =
    "measured on a guest of an Intel Ice Lake, which runs a select as fast as lab-zen4";

inline constexpr Cost kSystemCallNs =
    other_cost("system_call_ns", "ns",
               "Entering and leaving the kernel. Mitigations of CPU flaws can raise it to 1,000.",
               {113, kOnIceLake});
inline constexpr Cost kExtensionHooksNs =
    cpu_cost("extension_hooks_ns", "ns",
             "Passing through the executor hooks of one more extension.", {350, kOnIceLake});
inline constexpr Cost kStatementTimerNs =
    cpu_cost("statement_timer_ns", "ns",
             "Setting up and summing a statement's timer, without clock reads.", {150});
inline constexpr Cost kColdCodeSlowdown = other_cost(
    "cold_code_slowdown", "share",
    "The time added to monitoring's code when it has not run for long, and has left the caches.",
    {3, kOnIceLake}, kLargestSlowdown);
inline constexpr Cost kChillingNs = cpu_cost("chilling_ns", "ns",
                                             "How much other work between two runs of monitoring's "
                                             "code brings on 63% of `cold_code_slowdown`.",
                                             {150'000, kOnIceLake});

inline constexpr Cost kNodeSetupNs =
    cpu_cost("node_setup_ns", "ns", "Giving a plan's node its counters.", {70, kOnIceLake});
inline constexpr Cost kNodeCallNs =
    cpu_cost("node_call_ns", "ns", "Instrumenting one call of a plan's node, and counting its row.",
             {9.3, kOnIceLake});
inline constexpr Cost kNodeTimingNs = cpu_cost(
    "node_timing_ns", "ns",
    "What timing adds to each call of a plan's node, besides two clock reads.", {12, kOnIceLake});
inline constexpr Cost kNodeBuffersNs =
    cpu_cost("node_buffers_ns", "ns", "What counting buffers adds to each call of a plan's node.",
             {20, kOnIceLake});

}  // namespace pgstatsim::monitoring
