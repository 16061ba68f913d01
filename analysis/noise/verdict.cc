#include "analysis/noise/verdict.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/noise/power.h"
#include "analysis/noise/rank_tests.h"

namespace pgstatsim::noise {
namespace {

/// Keeps an interval from two wild runs finite.
constexpr double kLargestLogChange = 200;

double to_pct(double log_change) {
  return 100 * std::expm1(std::min(log_change, kLargestLogChange));
}
double to_log(double pct) { return std::log1p(pct / 100); }

void correct_by_holm(std::vector<Judgement>& judgements, int looks) {
  std::vector<std::pair<double, Judgement*>> clearest_first;
  for (Judgement& judgement : judgements) {
    if (judgement.p_value) clearest_first.emplace_back(*judgement.p_value, &judgement);
  }
  std::ranges::sort(clearest_first);
  auto remaining = static_cast<double>(clearest_first.size());
  double corrected = 0;
  double alpha = kAlpha;
  for (const auto& [p_value, judgement] : clearest_first) {
    if (corrected < kAlpha) alpha = kAlpha / (remaining * looks);
    corrected = std::clamp(remaining * looks * p_value, corrected, 1.0);
    judgement->p_value_holm = corrected;
    judgement->alpha = alpha;
    --remaining;
  }
}

void add_verdict(const Estimate& basis, double margin_pct, Judgement& judgement) {
  const double half_width = basis.half_width(judgement.alpha);
  const double low = judgement.delta_pct_low.emplace(to_pct(basis.log_change - half_width));
  const double high = judgement.delta_pct_high.emplace(to_pct(basis.log_change + half_width));
  if (low >= -margin_pct && high <= margin_pct) {
    judgement.verdict = "equivalent";
  } else if (high < 0) {
    judgement.verdict = "slower";
  } else if (low > 0) {
    judgement.verdict = "faster";
  }
}

}  // namespace

std::vector<Judgement> judge(const std::vector<Samples>& comparisons, double margin_pct,
                             const std::optional<RunNoise>& given, int looks) {
  std::vector<Judgement> judgements;
  for (const Samples& samples : comparisons) {
    Judgement& judgement = judgements.emplace_back();
    const double change = log_speed_change(samples);
    judgement.base = std::exp(mean(log_speeds(samples.base, false)));
    judgement.candidate = std::exp(mean(log_speeds(samples.candidate, false)));
    judgement.delta_pct = to_pct(change);
    judgement.basis = estimate(samples, given);
    if (judgement.basis) {
      judgement.p_value = judgement.basis->p_value();
    } else if (const std::optional<double> sd = least_run_sd(samples)) {
      constexpr double kAsIfKnown = 1e6;
      judgement.basis = {.log_change = change,
                         .standard_error = *sd * std::numbers::sqrt2,
                         .degrees_of_freedom = kAsIfKnown,
                         .run_sd = *sd};
    }
    if (samples.base.size() + samples.candidate.size() > 2)
      judgement.rank_p_value = rank_p_value(samples);
  }
  correct_by_holm(judgements, looks);
  for (Judgement& judgement : judgements) {
    if (!judgement.basis) continue;
    const Estimate& basis = *judgement.basis;
    if (judgement.p_value) add_verdict(basis, margin_pct, judgement);
    judgement.noise_pct = 100 * basis.run_sd;
    judgement.detectable_pct = to_pct(detectable_change(basis, judgement.alpha));
    judgement.runs_needed =
        runs_needed(basis, basis.log_change, to_log(margin_pct), judgement.alpha);
  }
  return judgements;
}

Agreement check_prediction(const Judgement& measured, double delta_pct, double low_pct,
                           double high_pct, double margin_pct) {
  Agreement agreement;
  if (!measured.basis) return agreement;
  const double predicted = to_log(delta_pct);
  if (predicted != 0) agreement.runs_to_see = runs_needed(*measured.basis, predicted, 0, kAlpha);
  if (!measured.p_value) return agreement;

  constexpr double kFrom90To95 = 1.96 / 1.645;
  const double gap = measured.basis->log_change - predicted;
  const double reach = kFrom90To95 * (to_log(gap > 0 ? high_pct : low_pct) - predicted);
  const double half_width = measured.basis->half_width(kAlpha);
  const bool is_within_reach = std::abs(gap) <= std::hypot(half_width, reach);

  // Runs that cannot tell the predicted change from none would fit any model.
  const bool is_sharp = measured.verdict != "inconclusive" &&
                        half_width <= std::max(std::abs(predicted), -to_log(-margin_pct));
  if (is_sharp || !is_within_reach) agreement.agrees = is_within_reach;
  return agreement;
}

}  // namespace pgstatsim::noise
