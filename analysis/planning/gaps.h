#pragma once

#include <string_view>
#include <vector>

#include "analysis/planning/harms.h"
#include "analysis/planning/symptoms.h"

namespace pgstatsim::planning {

/// What is unknown and may hide a harm, by the names of docs/advise.md, the most pressing first.
std::vector<std::string_view> find_gaps(const WhatIf& server, const Prediction& now,
                                        const std::vector<Symptom>& symptoms, const Budget& budget);

/// Whether a slightly different interval of the loss would open or close one.
bool is_near_a_gap(const Prediction& now);

}  // namespace pgstatsim::planning
