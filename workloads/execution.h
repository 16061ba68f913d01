#pragma once

#include <cmath>
#include <optional>

namespace pgstatsim {

/// What instrumenting a plan and printing it grow with.
struct PlanSize {
  double nodes = 1;
  double node_calls = 2;  ///< A node is called for each row that it returns, and once more.
  double predicates = 1;
  double text_bytes = 0;  ///< As plain EXPLAIN prints it.
  double depths = 0;      ///< Summed over the nodes. Each level indents their lines.
};

/// What one call of a query does in the executor, as far as the inputs show it.
struct Execution {
  double rows = 1;                                       ///< That it returns or changes.
  std::optional<double> blocks = std::nullopt;           ///< That it touches.
  std::optional<double> file_calls = std::nullopt;       ///< Of those, the ones read or written.
  std::optional<double> mean_square_ms2 = std::nullopt;  ///< Of its execution time.
  double inner_rows = 0;  ///< That its nodes are known to pass on, besides those returned.
  std::optional<PlanSize> plan = std::nullopt;
  bool is_timed_by_plan = false;  ///< So from one call, which an anchor may correct.

  /// Makes its counters the mean of themselves and those of `other`, which counts for `share`.
  void blend(const Execution& other, double share) {
    rows = std::lerp(rows, other.rows, share);
    for (const auto part :
         {&Execution::blocks, &Execution::file_calls, &Execution::mean_square_ms2}) {
      std::optional<double>& own = this->*part;
      const std::optional<double>& theirs = other.*part;
      if (own && theirs) own = std::lerp(*own, *theirs, share);
    }
  }
};

}  // namespace pgstatsim
