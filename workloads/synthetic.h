#pragma once

#include <cstdint>

#include "workloads/workload.h"

namespace pgstatsim {

/// A select by primary key of four `columns` or more, with further tables and an IN list.
QueryGroup select_by_key(double columns, double joins, double list_length);

/// Adds a subquery that sums up so many rows of another table.
void add_aggregate(QueryGroup& group, double rows);

/// One statement a transaction from `shapes` queries like `shape`, with weight 1 / rank^zipf.
/// Ranks within 4% of each other share their mean weight, so 10^9 shapes make 500 groups.
Workload recurring_shapes(std::uint64_t shapes, double zipf, const QueryGroup& shape);

/// pgbench's built-in scripts.
Workload select_only();
Workload tpcb_like(std::uint64_t scale);

/// The COPY of pgbench -i, in the pieces of 8 kB that a backend receives.
Workload bulk_copy(std::uint64_t scale);

/// Each client repeats BEGIN, `statements` queries like `shape` that are its own, and COMMIT.
Workload own_statements(std::uint32_t statements, int clients, const QueryGroup& shape);

/// Replaces the share `ratio` of the statements by ones drawn uniformly from `pool` others.
void add_distinct_queries(Workload& workload, double ratio, std::uint64_t pool,
                          const QueryGroup& shape);

/// Makes every statement run `count` nested ones, drawn from as many queries like `shape`.
void add_nested_statements(Workload& workload, std::uint32_t count, const QueryGroup& shape);

}  // namespace pgstatsim
