#pragma once

#include "models/machine/costs.h"

/// The costs that several kinds of monitoring have in common.
namespace pgstatsim::monitoring {

inline constexpr std::string_view kFromCalibrate =
    "calibrate on a guest of an Intel Ice Lake, which runs a select as fast as lab-zen4";
inline constexpr double kLargestSlowdown = 10;

inline constexpr Cost kSystemCallNs = other_cost(
    "system_call_ns", "ns", "Entering and leaving the kernel. Its mitigations can make it 1,000.",
    {113, kFromCalibrate});
inline constexpr Cost kExtensionHooksNs =
    cpu_cost("extension_hooks_ns", "ns",
             "Passing through the executor hooks of one more extension.", {500, kFromCalibrate});
inline constexpr Cost kStatementTimerNs =
    cpu_cost("statement_timer_ns", "ns",
             "Setting up and summing a statement's timer, without clock reads.", {200});
inline constexpr Cost kColdExtensionSlowdown = other_cost(
    "cold_extension_slowdown", "share",
    "The time added to those two when the statement has pushed their code out of the core.",
    {1.1, kFromCalibrate}, kLargestSlowdown);
inline constexpr Cost kColdCallSlowdown =
    other_cost("cold_call_slowdown", "share",
               "The same for longer work, such as writing a log message or a plan.",
               {0.55, kFromCalibrate}, kLargestSlowdown);

inline constexpr Cost kNodeSetupNs =
    cpu_cost("node_setup_ns", "ns", "Giving a plan's node its counters.", {100, kFromCalibrate});
inline constexpr Cost kNodeCallNs =
    cpu_cost("node_call_ns", "ns", "Wrapping one call of that node, and counting its row.",
             {9.3, kFromCalibrate});
inline constexpr Cost kNodeTimingNs =
    cpu_cost("node_timing_ns", "ns", "What timing adds to that, besides two clock reads.",
             {12, kFromCalibrate});
inline constexpr Cost kNodeBuffersNs =
    cpu_cost("node_buffers_ns", "ns", "What counting buffers adds to it.", {20, kFromCalibrate});

}  // namespace pgstatsim::monitoring
