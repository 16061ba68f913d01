#include "workloads/synthetic.h"

#include <algorithm>
#include <cmath>

namespace pgstatsim {
namespace {

constexpr double kReferenceColumns = 4;
constexpr std::uint64_t kRanksPerGroupDivisor = 25;

/// The sum of rank^-zipf over `count` ranks from `first`, by the midpoint rule beyond one rank.
double zipf_weight(double first, double count, double zipf) {
  if (count == 1) return std::pow(first, -zipf);
  const double low = first - 0.5;
  const double log_width = std::log1p(count / low);
  const double exponent = (1 - zipf) * log_width;
  return std::pow(low, 1 - zipf) * log_width *
         (exponent == 0 ? 1 : std::expm1(exponent) / exponent);
}

QueryGroup transaction_control(std::uint32_t text_bytes) {
  return {.text_bytes = text_bytes,
          .command = Command::kTransactionControl,
          .has_constants = false,
          .shape = {.nodes = 1, .constants = 0, .tables = 0}};
}

QueryGroup write(std::uint32_t text_bytes) {
  return {.text_bytes = text_bytes, .command = Command::kWrite};
}

Workload script(std::vector<QueryGroup> steps) {
  const auto length = static_cast<std::uint32_t>(steps.size());
  return {.groups = std::move(steps), .script_length = length};
}

}  // namespace

QueryGroup select_by_key(double columns, double joins, double list_length) {
  // A column is a target and a reference. A join is its node, a table, and a comparison of two
  // columns. A list comes with an AND, its own node and a column.
  constexpr double kNodesPerColumn = 2;
  constexpr double kNodesPerJoin = 5;
  constexpr double kNodesAroundList = 3;
  constexpr double kBytesPerColumn = 5;
  constexpr double kBytesPerJoin = 32;
  const double further_columns = columns - kReferenceColumns;
  QueryGroup group;
  group.shape.nodes += (kNodesPerColumn * further_columns) + (kNodesPerJoin * joins) +
                       (list_length > 0 ? kNodesAroundList : 0);
  group.shape.add_listed_constants(list_length);
  group.shape.tables += joins;
  group.shape.join_steps = join_steps_of(joins);
  group.text_bytes +=
      static_cast<std::uint32_t>((kBytesPerColumn * further_columns) + (kBytesPerJoin * joins) +
                                 (Shape::kBytesPerListedConstant * list_length));
  return group;
}

void add_aggregate(QueryGroup& group, double rows) {
  // As (SELECT sum(k) FROM narrow WHERE n<1000) has.
  constexpr double kSubqueryNodes = 10;
  constexpr std::uint32_t kSubqueryBytes = 41;
  group.shape.nodes += kSubqueryNodes;
  ++group.shape.tables;
  group.text_bytes += kSubqueryBytes;
  group.execution.inner_rows = rows;
}

Workload recurring_shapes(std::uint64_t shapes, double zipf, const QueryGroup& shape) {
  Workload workload;
  double total_weight = 0;
  for (std::uint64_t first = 1; first <= shapes; first += workload.groups.back().keys) {
    QueryGroup& group = workload.groups.emplace_back(shape);
    const std::uint64_t left = shapes - first + 1;
    group.keys =
        zipf == 0 ? left : std::clamp<std::uint64_t>(first / kRanksPerGroupDivisor, 1, left);
    group.calls_per_transaction =
        zipf_weight(static_cast<double>(first), static_cast<double>(group.keys), zipf);
    total_weight += group.calls_per_transaction;
  }
  for (QueryGroup& group : workload.groups) group.calls_per_transaction /= total_weight;
  return workload;
}

// Text lengths are those of the normalized statements.
Workload select_only() { return {.groups = {{.text_bytes = 52}}}; }

Workload tpcb_like(std::uint64_t scale) {
  Workload workload = script({transaction_control(5), write(67), select_only().groups.front(),
                              write(66), write(67), write(100), transaction_control(3)});
  // Counted by benchmarks/wal_records.py, between checkpoints.
  workload.writes = {.records = 6, .bytes = 410, .omitted_row_bytes = 109};
  workload.locked_rows = scale;
  workload.locking_step = 4;
  return workload;
}

Workload bulk_copy(std::uint64_t scale) {
  constexpr double kRowsPerScale = 100'000;
  constexpr double kRowsPerPiece = 8192 / 18.8;
  return {.groups = {{.command = Command::kCopyData, .rows_written = kRowsPerPiece}},
          .pieces_to_load = kRowsPerScale * static_cast<double>(scale) / kRowsPerPiece};
}

Workload own_statements(std::uint32_t statements, int clients, const QueryGroup& shape) {
  QueryGroup own = shape;
  own.keys = static_cast<std::uint64_t>(clients);
  own.is_per_client = true;
  std::vector<QueryGroup> steps(statements + 2, own);
  steps.front() = transaction_control(5);
  steps.back() = transaction_control(6);
  return script(std::move(steps));
}

void add_distinct_queries(Workload& workload, double ratio, std::uint64_t pool,
                          const QueryGroup& shape) {
  if (ratio == 0) return;
  for (QueryGroup& group : workload.groups) {
    if (!group.is_nested) group.calls_per_transaction *= 1 - ratio;
  }
  QueryGroup& distinct = workload.groups.emplace_back(shape);
  distinct.keys = pool;
  distinct.calls_per_transaction = ratio * workload.statements_per_transaction();
  distinct.is_ad_hoc = true;
}

void add_nested_statements(Workload& workload, std::uint32_t count, const QueryGroup& shape) {
  if (count == 0) return;
  QueryGroup& nested = workload.groups.emplace_back(shape);
  nested.keys = count;
  nested.calls_per_transaction = static_cast<double>(count) * workload.statements_per_transaction();
  nested.is_nested = true;
}

}  // namespace pgstatsim
