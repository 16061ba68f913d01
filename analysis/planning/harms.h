#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/planning/what_if.h"

namespace pgstatsim::planning {

/// What the user takes to be acceptable.
struct Budget {
  std::optional<double> loss_pct;
  std::optional<double> pause_ms;
};

/// One thing that a cause does to the server. docs/advise.md lists them.
struct Harm {
  std::string_view name;
  std::string_view cause;
  std::string_view unit;
  double value = 0;
  double severity = 0;                           ///< It is notable from 1 on.
  std::optional<double> every_s = std::nullopt;  ///< Of a pause or a scrape.
  bool is_read = false;                          ///< From what was given, and not predicted.

  bool is_notable() const { return severity >= 1; }
  bool is_of_time() const { return name == "throughput" || name == "time"; }
};

/// No setting changes this harm, and a reset ends it.
inline constexpr std::string_view kLeftoverTexts = "leftover_texts";

/// The agents that most servers have read the view so often.
inline constexpr double kUsualScrapeIntervalS = 60;

/// A server at this share of its capacity feels what is lost at full load.
inline constexpr double kNearCapacityShare = 0.5;

/// Every harm, notable or not, always in the same order. `changes` are those of `prediction`.
std::vector<Harm> harms_of(const WhatIf& server, const Overrides& changes,
                           const Prediction& prediction, const Budget& budget);

/// The notable ones, the worst first.
std::vector<Harm> notable(std::vector<Harm> harms);

double total_severity(const std::vector<Harm>& harms);

/// Of the worst pause. A rare one must be longer to count as much, unless the budget limits all.
double pause_severity(const Prediction& prediction, const Budget& budget);

}  // namespace pgstatsim::planning
