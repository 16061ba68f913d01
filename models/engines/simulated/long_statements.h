#pragma once

#include <vector>

#include "models/postgres/own_work.h"

namespace pgstatsim {

/// Keeps rare, long statements in a run that is too short to draw them fairly.
///
/// Such a statement is cut short, and its rest is added to its latency. The connections do all
/// those rests in even pieces between their statements. The server is then as busy as it really
/// is, and no short statement gets longer.
struct LongStatements {
  LongStatements(const Setup& setup, const OwnWork& work);

  std::vector<Phases> cut_by_group;
  std::vector<double> rest_ns_by_group;

  /// For each statement sent.
  double rest_cpu_ns = 0;
  double rest_wait_ns = 0;

  bool has_rests() const { return rest_cpu_ns + rest_wait_ns > 0; }
};

}  // namespace pgstatsim
