#pragma once

#include "models/features/monitoring/shared/statements.h"

namespace pgstatsim::monitoring {

inline constexpr Doubt kPlanDoubt{
    .name = "plan",
    .warning =
        "the rows that the plans' nodes handle are only guessed, which widens the interval; give "
        "plan, with EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) of the statement that takes most time"};

/// The plan that was given for it. Else one from its shape, and from its rows and blocks or its
/// time.
PlanSize plan_of(const Call& call, const Setup& setup);

/// What is counted at every node besides the rows.
struct NodeCounters {
  bool time = false;
  bool buffers = false;
  bool wal = false;
};

double instrumenting_ns(const Statements& statements, const Call& call, NodeCounters counters);

}  // namespace pgstatsim::monitoring
