#include "models/features/monitoring/shared/plan_text.h"

namespace pgstatsim::monitoring {
namespace {

/// What a part adds to each node: its bytes without indentation, and its lines.
struct Part {
  double bytes;
  double lines;
};

struct Format {
  Part fields;  ///< Beyond those of the plain text.
  Part rows;
  Part time;
  Part buffers;
  double indent_bytes;  ///< Of a line, for each level.
};

constexpr Format kText{
    .fields = {0, 0}, .rows = {24, 0}, .time = {18, 0}, .buffers = {25, 1}, .indent_bytes = 6};
constexpr Format kStructured{
    .fields = {270, 13}, .rows = {70, 3}, .time = {66, 2}, .buffers = {310, 10}, .indent_bytes = 4};

/// Of a node's time, what its counters add. Most of it goes into its conditions, in any format.
constexpr double kShareOfCounters = 0.25;

}  // namespace

double plan_text_bytes(const PlanSize& plan, const PlanStyle& style) {
  const Format& format = style.is_structured ? kStructured : kText;
  const auto bytes_of = [&](bool is_shown, const Part& part) {
    return is_shown ? (plan.nodes * part.bytes) + (plan.depths * part.lines * format.indent_bytes)
                    : 0;
  };
  return plan.text_bytes + bytes_of(true, format.fields) + bytes_of(style.has_rows, format.rows) +
         bytes_of(style.counters.time, format.time) +
         bytes_of(style.counters.buffers, format.buffers);
}

double plan_text_ns(const Costs& costs, const PlanSize& plan, const PlanStyle& style) {
  const double parts = static_cast<int>(style.has_rows) + static_cast<int>(style.counters.buffers);
  const double lines_factor = style.is_structured ? 2 : 1;
  return costs[kPlanTextNs] + (plan.nodes * costs[kPlanTextNodeNs] *
                               (1 + (kShareOfCounters * ((lines_factor * (1 + parts)) - 1))));
}

}  // namespace pgstatsim::monitoring
