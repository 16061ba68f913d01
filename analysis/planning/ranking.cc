#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "analysis/planning/remedies.h"
#include "base/parallel.h"

namespace pgstatsim::planning {
namespace {

/// Smaller gains drown in the sampling error.
constexpr double kLeastGainPct = 0.5;
constexpr double kLeastCutShare = 0.15;
constexpr double kLeastCutOfMisses = 0.05;

/// Fewer clients also speed up the statements' own work, which is none of the module's doing.
double gain_pct(const Prediction& now, const Prediction& changed) {
  const double of_capacity =
      figure_of(changed, figures::kCapacityTps) / figure_of(now, figures::kCapacityTps);
  const double of_kept_share = (100 - figure_of(changed, figures::kCapacityLossPct)) /
                               (100 - figure_of(now, figures::kCapacityLossPct));
  return 100 * (std::min(of_capacity, of_kept_share) - 1);
}

/// A remedy, and how it compares.
struct Trial {
  Remedy remedy;
  bool helps = false;
  double cut_of_worst = 0;  ///< In tenths, so that cuts which are about equal leave it to the rest.
  double severity_left = 0;
};

Trial try_out(Remedy remedy, const Patient& patient, const Context& context) {
  remedy.prediction = patient.server.predicted(remedy.changes, context);
  remedy.capacity_gain_pct = gain_pct(patient.now, remedy.prediction);
  const std::vector<Harm> left =
      harms_of(patient.server, remedy.changes, remedy.prediction, patient.budget);
  const Harm* worst = &*std::ranges::max_element(patient.harms, {}, &Harm::severity);
  const bool cuts_misses = figure_of(remedy.prediction, figures::kMissRatio) <
                           (1 - kLeastCutOfMisses) * figure_of(patient.now, figures::kMissRatio);
  const bool gains = remedy.capacity_gain_pct >= (cuts_misses ? 0 : kLeastGainPct);

  Trial trial{.remedy = {}, .severity_left = total_severity(left)};
  bool does_worse = false;
  for (std::size_t index = 0; const Harm& harm : patient.harms) {
    const Harm& after = left[index++];
    does_worse = does_worse || (!harm.is_notable() && after.severity > worst->severity);
    if (!harm.is_notable() || (harm.is_of_time() && !gains)) continue;
    // A pause that only comes more rarely is relieved too.
    const double cut =
        1 - (harm.is_of_time() ? after.value / harm.value : after.severity / harm.severity);
    if (cut < (harm.is_of_time() ? 0 : kLeastCutShare)) continue;
    remedy.reliefs.push_back({.harm = harm, .after = after.value});
    if (&harm == worst) trial.cut_of_worst = std::round(10 * cut);
  }
  std::ranges::stable_sort(remedy.reliefs, std::greater{},
                           [](const Relief& relief) { return relief.harm.severity; });
  // What a reset leaves depends on nothing but the growth, so no guess of it is worth showing.
  if (!remedy.unknown.empty() && remedy.takes == "job") remedy.reliefs.clear();
  trial.helps = !does_worse && !(remedy.reliefs.empty() && remedy.unknown.empty());
  if (worst->is_of_time()) trial.cut_of_worst = remedy.capacity_gain_pct;
  trial.remedy = std::move(remedy);
  return trial;
}

}  // namespace

std::vector<Remedy> rank_remedies(std::vector<Remedy> remedies, const Patient& patient) {
  std::vector<Trial> trials(remedies.size());
  parallel_for(remedies.size(), patient.server.context().check_interrupt,
               [&](std::size_t index, const InterruptCheck& check_interrupt) {
                 Context own = patient.server.context();
                 own.check_interrupt = check_interrupt;
                 trials[index] = try_out(std::move(remedies[index]), patient, own);
               });
  std::ranges::stable_sort(trials, std::greater{}, [](const Trial& trial) {
    return std::tuple{!trial.remedy.reliefs.empty(), trial.cut_of_worst, -trial.severity_left};
  });
  remedies.clear();
  for (Trial& trial : trials) {
    if (trial.helps) remedies.push_back(std::move(trial.remedy));
  }
  return remedies;
}

}  // namespace pgstatsim::planning
