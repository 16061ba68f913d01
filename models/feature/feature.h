#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/interrupt.h"
#include "base/memo.h"
#include "base/scenario.h"
#include "models/feature/mechanism.h"
#include "models/feature/outcome.h"
#include "models/feature/steps.h"
#include "models/postgres/setup.h"
#include "models/resources/resource_set.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {

/// Few servers go longer than a month without a restart, so a rarer pause never comes.
inline constexpr double kRarestPausePerS = 1 / (30 * kSecondsPerDay);

/// What a feature does to a server besides taking its time.
struct Burden {
  double pause_ms = 0;  ///< The longest for which it stops statements.
  double pauses_per_s = 0;
  double written_bytes_per_s = 0;
};

/// A setting that makes a feature cheaper.
struct Dial {
  const Parameter* parameter;
  std::vector<std::string> values;  ///< Each records less than the one before.
  std::string drawback;
  Overrides with = {};  ///< What must change together with it.
  std::string_view takes = "reload";
  std::string action = {};  ///< If setting it does not say what to do.
};

/// A feature as a scenario sets it up, for both models.
class Feature {
 public:
  virtual ~Feature() = default;

  /// Its line in the bill, which several may share. Empty for a part of the own work.
  virtual std::string_view name() const { return {}; }

  /// Says what it does at each hook, on a machine with `costs`.
  virtual void write_steps(const Costs& costs, Script& script) const = 0;

  /// Adds its figures to the outcome of either model, and any work that comes seconds apart.
  virtual void finish(const Drive& /*drive*/, Outcome& /*outcome*/) const {}

  /// `outcome` has been finished.
  virtual Burden burden(const Outcome& /*outcome*/) const { return {}; }

  /// What its steps have had to guess.
  virtual std::vector<const Doubt*> doubts() const { return {}; }

  /// For `advise`. Those that give up least come first.
  virtual std::vector<Dial> dials() const { return {}; }

  /// Only a feature whose steps call a mechanism needs these two. The second adds, for the analytic
  /// model, the figures that the mechanism reports in the simulator.
  virtual std::unique_ptr<Mechanism> start_mechanism(ResourceSet& /*resources*/) const {
    return nullptr;
  }
  virtual void report_on_average(Outcome& /*outcome*/) const {}
};

using Features = std::vector<std::unique_ptr<const Feature>>;

inline Script script_of(const Features& features, const Costs& costs, double work_scale) {
  Script script(work_scale);
  for (const auto& feature : features) feature->write_steps(costs, script);
  return script;
}

/// What a feature is made from. All but the scenario outlive it.
struct FeatureInputs {
  const Scenario& scenario;
  const Setup& setup;
  Memo& memo;
  const InterruptCheck& check_interrupt;
  const Features& earlier;  ///< Those that are on, and before it in the list.
};

/// The one declaration of a feature. Flags, keywords, machine profiles, results, their text and
/// the reference page are all made from it.
struct FeatureRecord {
  std::string_view title;
  ParameterList parameters;
  CostList costs = {};
  std::vector<const Cause*> causes = {};
  std::vector<const Resource*> resources = {};
  std::vector<const Figure*> figures = {};
  bool is_advisable = false;  ///< `advise` takes its parameters.

  /// Gives null if the scenario leaves the feature off. Throws InputError.
  using Make = std::unique_ptr<const Feature> (*)(const FeatureInputs& inputs);

  Make make_own_work = nullptr;  ///< The part that a server without statistics has too.
  Make make = nullptr;
};

}  // namespace pgstatsim
