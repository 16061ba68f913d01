#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/noise/estimate.h"

namespace pgstatsim::noise {

/// What some runs say of a change of speed. An absent figure cannot be had from them.
struct Judgement {
  std::string_view verdict = "inconclusive";  ///< Or slower, faster, equivalent.
  double base = 0;                            ///< The geometric means of the values.
  double candidate = 0;
  double delta_pct = 0;
  std::optional<double> delta_pct_low;
  std::optional<double> delta_pct_high;
  std::optional<double> p_value;
  std::optional<double> p_value_holm;
  std::optional<double> rank_p_value;
  std::optional<double> noise_pct;  ///< Of one run. Without an interval, only a lower bound.
  std::optional<double> detectable_pct;
  std::optional<std::int64_t> runs_needed;

  double alpha = kAlpha;          ///< Of the interval, after Holm's correction.
  std::optional<Estimate> basis;  ///< What the plans rest on.
};

/// Judges several comparisons, with a 5% chance of any false alarm among them all.
///
/// By Holm's method the clearest of m is tested at 5% / m, the next at 5% / (m - 1), and so on
/// until one fails. Each interval is as wide as its test, so a verdict can always be read off it.
///
/// Someone who judges growing samples up to `looks` times, and stops at the first verdict, keeps
/// that 5% too: each look gets an equal part of it.
std::vector<Judgement> judge(const std::vector<Samples>& comparisons, double margin_pct,
                             const std::optional<RunNoise>& given, int looks = 1);

/// A measured change beside a predicted one.
struct Agreement {
  /// Absent unless the measurement could have shown otherwise.
  std::optional<bool> agrees;
  std::optional<std::int64_t> runs_to_see;  ///< The predicted change, as different from zero.
};

/// The prediction is a change of speed with its 90% interval.
Agreement check_prediction(const Judgement& measured, double delta_pct, double low_pct,
                           double high_pct, double margin_pct);

}  // namespace pgstatsim::noise
