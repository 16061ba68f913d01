#include <algorithm>
#include <array>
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

/// The cut of the worst harm, and that of all harms, are rounded to so many steps.
constexpr double kCutSteps = 10;
constexpr double kCutStepsOfAll = 4;

/// Fewer clients also speed up the statements' own work, which is none of the module's doing.
double gain_pct(const Prediction& now, const Prediction& changed) {
  const double of_capacity =
      figure_of(changed, figures::kCapacityTps) / figure_of(now, figures::kCapacityTps);
  const double of_kept_share = (100 - figure_of(changed, figures::kCapacityLossPct)) /
                               (100 - figure_of(now, figures::kCapacityLossPct));
  return 100 * (std::min(of_capacity, of_kept_share) - 1);
}

/// From a setting that is changed in a minute to an upgrade. A periodic reset costs the history.
int burden_of(const Remedy& remedy) {
  constexpr std::array<std::string_view, 13> kLightestFirst{
      "track_planning", "track_utility",     "showtext",       "work_mem_kb",
      "scrape_agents",  "scrape_interval_s", "track",          "max",
      "clients",        "rewritten",         "distinct_ratio", "reset_interval_s",
      "pg_version"};
  // Dials keep their own order.
  if (remedy.changes.empty() || remedy.turns_a_dial) return -1;
  return static_cast<int>(std::ranges::find(kLightestFirst, remedy.changes.front().first) -
                          kLightestFirst.begin());
}

/// A remedy, and how it compares. Cuts are rounded, so that those which are about equal leave it
/// to the burden. A harm that is no longer notable counts as gone.
struct Trial {
  Remedy remedy;
  bool helps = false;
  bool is_promising = false;
  double cut_of_worst = 0;
  double cut_of_all = 0;
};

std::vector<Harm> harms_left(const Remedy& remedy, const Patient& patient) {
  std::vector<Harm> left =
      harms_of(patient.server, remedy.changes, remedy.prediction, patient.budget);
  Harm& leftover = *std::ranges::find(left, kLeftoverTexts, &Harm::name);
  leftover = *std::ranges::find(patient.harms, kLeftoverTexts, &Harm::name);
  if (remedy.takes == "reset") leftover.value = leftover.severity = 0;
  return left;
}

/// A pause that only comes more rarely is cut too.
double cut_of(const Harm& harm, const Harm& after) {
  const bool is_by_value = harm.is_of_time() || harm.name == "log_volume";
  return 1 - (is_by_value ? after.value / harm.value : after.severity / harm.severity);
}

std::vector<Relief> reliefs_of(const Remedy& remedy, const Patient& patient,
                               const std::vector<Harm>& left) {
  // What a reset leaves depends on nothing but the growth, so no guess of it is worth showing.
  if (!remedy.unknown.empty() && remedy.takes == "job") return {};
  const bool cuts_misses = figure_of(remedy.prediction, figures::kMissRatio) <
                           (1 - kLeastCutOfMisses) * figure_of(patient.now, figures::kMissRatio);
  const bool gains = remedy.capacity_gain_pct >= (cuts_misses ? 0 : kLeastGainPct);
  std::vector<Relief> reliefs;
  for (std::size_t index = 0; const Harm& harm : patient.harms) {
    const Harm& after = left[index++];
    if (!harm.is_notable()) continue;
    const double cut = cut_of(harm, after);
    // The module's causes feed one another, so any gain there relieves them all.
    const bool is_of_module = !remedy.turns_a_dial && !patient.server.is_monitor(harm.cause);
    const bool is_plain =
        cut >= kLeastCutShare || (remedy.turns_a_dial && !after.is_notable() && cut > 0);
    if (harm.is_of_time() && is_of_module ? gains && cut >= 0 : is_plain)
      reliefs.push_back({.harm = harm, .after = after.value});
  }
  std::ranges::stable_sort(reliefs, std::greater{},
                           [](const Relief& relief) { return relief.harm.severity; });
  return reliefs;
}

double rank_against(const Harm& worst, const Harm& after, const Remedy& remedy,
                    const Patient& patient) {
  const Prediction& now = patient.now;
  if (patient.server.is_monitor(worst.cause)) {
    // Turning it off always gains most, and is the last resort among those that do enough.
    const double loss_pct = figure_of(remedy.prediction, figures::kCapacityLossPct);
    if (!after.is_notable() && loss_pct <= patient.budget.loss_pct.value_or(100))
      return kCutSteps + 1;
  } else if (worst.is_of_time()) {
    return remedy.capacity_gain_pct;
  }
  double cut = after.is_notable() ? cut_of(worst, after) : 1;
  // Near all of them, the share of lost queries hardly moves, and their life shows the progress.
  const double life_s = figure_of(remedy.prediction, figures::kRareQueryLifeS);
  if (worst.name == "lost_queries" && life_s > 0) {
    cut = std::max(cut, 1 - (figure_of(now, figures::kRareQueryLifeS) / life_s));
  }
  return std::round(kCutSteps * std::max(cut, 0.0));
}

Trial try_out(Remedy remedy, const Patient& patient) {
  remedy.prediction = patient.server.predicted(remedy.changes);
  remedy.capacity_gain_pct = gain_pct(patient.now, remedy.prediction);
  const std::vector<Harm> left = harms_left(remedy, patient);
  remedy.reliefs = reliefs_of(remedy, patient, left);

  const auto worst = std::ranges::max_element(patient.harms, {}, &Harm::severity);
  bool does_worse = false;
  for (std::size_t index = 0; const Harm& harm : patient.harms) {
    const Harm& after = left[index++];
    does_worse = does_worse || (!harm.is_notable() && after.severity > worst->severity);
  }
  // Counters give a fair guess at which entries come and go, and none at which texts are long.
  const bool is_guess = !remedy.unknown.empty();
  const bool is_fair = !is_guess || worst->cause == "eviction";
  const bool relieves = !remedy.reliefs.empty();
  Trial trial{
      .remedy = {},
      .helps = !does_worse && (relieves || (is_guess && (is_fair || remedy.takes == "job"))),
      .is_promising = relieves && is_fair,
      .cut_of_worst = rank_against(*worst, left[worst - patient.harms.begin()], remedy, patient),
      .cut_of_all = std::round(kCutStepsOfAll * (1 - (total_severity(notable(left)) /
                                                      total_severity(notable(patient.harms)))))};
  trial.remedy = std::move(remedy);
  return trial;
}

}  // namespace

std::vector<Remedy> rank_remedies(std::vector<Remedy> remedies, const Patient& patient) {
  std::vector<Trial> trials(remedies.size());
  parallel_for(remedies.size(), patient.server.context().check_interrupt, [&](std::size_t index) {
    trials[index] = try_out(std::move(remedies[index]), patient);
  });
  std::ranges::stable_sort(trials, std::greater{}, [](const Trial& trial) {
    return std::tuple{trial.is_promising, trial.cut_of_worst, trial.cut_of_all,
                      trial.remedy.unknown.empty(), -burden_of(trial.remedy)};
  });
  remedies.clear();
  for (Trial& trial : trials) {
    if (trial.helps) remedies.push_back(std::move(trial.remedy));
  }
  return remedies;
}

}  // namespace pgstatsim::planning
