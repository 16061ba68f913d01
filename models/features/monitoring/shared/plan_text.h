#pragma once

#include "models/features/monitoring/shared/costs.h"
#include "models/features/monitoring/shared/plan_nodes.h"

namespace pgstatsim::monitoring {

inline constexpr Cost kPlanTextNs =
    cpu_cost("plan_text_ns", "ns", "Getting ready to print a plan, with its tables' names.",
             {3200, kOnIceLake});
inline constexpr Cost kPlanTextNodeNs =
    cpu_cost("plan_text_node_ns", "ns", "Printing one node of a plan.", {2200, kOnIceLake});

/// How a plan is printed.
struct PlanStyle {
  bool is_structured = false;  ///< As JSON, YAML or XML, with a line for each field.
  bool has_rows = false;
  NodeCounters counters = {};
};

double plan_text_bytes(const PlanSize& plan, const PlanStyle& style);
double plan_text_ns(const Costs& costs, const PlanSize& plan, const PlanStyle& style);

}  // namespace pgstatsim::monitoring
