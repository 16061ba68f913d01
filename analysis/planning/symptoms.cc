#include "analysis/planning/symptoms.h"

#include <algorithm>
#include <array>

#include "analysis/inference/blind_spots.h"
#include "models/features/stat_statements/module/symptoms.h"
#include "models/postgres/parameters.h"

namespace pgstatsim::planning {
namespace {

using namespace parameters;

/// Times and sizes are predicted to about a factor of two, and a client's clock sees a little more.
constexpr double kAccountedShare = 1.0 / 3;
constexpr double kPartlyShare = 0.1;

constexpr double kMissRatioStep = 3;
constexpr double kLeastMissRatio = 1e-4;

/// The longest that the module holds up a statement which has nothing else to do.
double statement_delay_ms(const Prediction& prediction) {
  double mean_us = 0;
  for (const auto& [cause, points] : prediction.loss_points)
    mean_us += prediction.time_us.at(cause);
  return std::max({longest_pause(prediction).ms, mean_us / 1e3,
                   figure_of(prediction, figures::kLatencies.p999) -
                       figure_of(prediction, figures::kBaseLatencies.p999)});
}

template <const Figure* figure>
double predicted(const Prediction& prediction) {
  return figure_of(prediction, *figure);
}

struct Kind {
  const Parameter* parameter;
  double least;  ///< Less than this is no symptom.
  double (*explained)(const Prediction&);
  bool grows_with_evictions;
};

constexpr std::array<Kind, 6> kKinds{{
    {&kObservedLwLockPct, 15, predicted<&figures::kWaitLwLockPct>, true},
    {&kObservedSpinDelayPct, 15, predicted<&figures::kWaitSpinDelayPct>, false},
    {&kObservedStatementMs, 1, statement_delay_ms, true},
    {&kObservedScrapeMs, 250, predicted<&figures::kScrapeMs>, false},
    {&kObservedTempBytes, 16e6, predicted<&figures::kScrapeTempBytes>, false},
    {&kObservedTextFileBytes, 16e6, predicted<&figures::kTextFilePeakBytes>, false},
}};

/// All connections busy, and as many new queries as still allow the load that was seen.
Prediction under_worst_evictions(const WhatIf& server, double load_tps) {
  Scenario scenario = server.scenario();
  for (const Parameter* seen : {&kRate, &kBaselineTps, &kObservedTps, &kObservedCpuPct,
                                &kObservedCpuMs, &kObservedWaitingPct, &kAnchor}) {
    scenario.unset(seen->name);
  }
  const auto run = [&](const Overrides& changes) {
    return predict_from({}, scenario.changed_by(changes), server.context(), {}, Doubts::kLeftOut);
  };
  double ratio = inference::kHighShareOfNewQueries;
  while (true) {
    scenario.set_number(kDistinctRatio, ratio);
    if (ratio < kLeastMissRatio ||
        figure_of(run({{"model", "analytic"}}), figures::kTps) >= load_tps)
      return run({});
    ratio /= kMissRatioStep;
  }
}

std::string_view verdict_on(double share, bool is_assumed) {
  if (share >= kAccountedShare) return is_assumed ? "assumed" : "accounted";
  return share >= kPartlyShare ? "partly" : "not_accounted";
}

/// `told` knows which of its parameters were given, and which were inferred.
std::vector<Symptom> judge_as_it_is(const WhatIf& seen, const Prediction& now, const WhatIf& told) {
  const Scenario& scenario = seen.scenario();
  std::optional<Prediction> worst;
  std::vector<Symptom> symptoms;
  for (const Kind& kind : kKinds) {
    const double observed = scenario.given_number(*kind.parameter).value_or(0);
    if (observed < kind.least) continue;
    Symptom symptom{.parameter = kind.parameter->name,
                    .observed = observed,
                    .explained = kind.explained(now),
                    .verdict = {}};
    if (symptom.explained < kAccountedShare * observed && kind.grows_with_evictions &&
        told.hides_evictions()) {
      if (!worst) worst = under_worst_evictions(seen, seen.load_tps().value_or(0));
      symptom.explained = std::max(symptom.explained, kind.explained(*worst));
      symptom.assumes_evictions = true;
    }
    symptom.verdict =
        verdict_on(symptom.explained / observed, kind.parameter == told.source_of_text_size());
    symptoms.push_back(symptom);
  }
  return symptoms;
}

}  // namespace

std::vector<Symptom> judge_symptoms(const WhatIf& server, const Prediction& now) {
  const Scenario& scenario = server.scenario();
  const auto is_seen = [&](const Kind& kind) {
    return scenario.given_number(*kind.parameter).value_or(0) >= kind.least;
  };
  if (server.observed() && std::ranges::any_of(kKinds, is_seen)) {
    const WhatIf observed(*server.observed(), server.context());
    return judge_as_it_is(observed, observed.predicted({}), server);
  }
  return judge_as_it_is(server, now, server);
}

}  // namespace pgstatsim::planning
