#pragma once

#include <string_view>
#include <vector>

#include "analysis/planning/what_if.h"

namespace pgstatsim::planning {

/// Something that the user has seen, beside what the module can do.
struct Symptom {
  std::string_view parameter;
  double observed = 0;
  double explained = 0;
  std::string_view verdict;        ///< accounted, partly, not_accounted or assumed.
  bool assumes_evictions = false;  ///< It is explained by the worst that the load allows.

  bool is_unexplained() const { return verdict == "partly" || verdict == "not_accounted"; }
};

/// `now` is the server's own prediction.
std::vector<Symptom> judge_symptoms(const WhatIf& server, const Prediction& now);

}  // namespace pgstatsim::planning
