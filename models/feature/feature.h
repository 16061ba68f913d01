#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "models/feature/outcome.h"
#include "models/postgres/setup.h"
#include "models/resources/load.h"
#include "models/resources/worker.h"

namespace pgstatsim {

/// Something costly that comes once in many statements, such as a compaction.
///
/// If a run would see too few of them, the run sets `is_staged`. The feature then does the episode
/// free of charge when its time comes, and at full cost when the run sets `is_due`.
struct Episode {
  struct Occurrence {
    std::size_t client = 0;
    sim::Time start{};
    sim::Duration length{};
  };

  Cause cause;
  double interval_statements = 0;
  bool is_staged = false;
  bool is_due = false;
  std::uint64_t occurrences = 0;
  std::optional<Occurrence> last = std::nullopt;  ///< That was charged for.
};

/// A feature's part in one simulated server. A backend calls these where PostgreSQL calls its
/// hooks, for nested statements too. A hook that need not wait returns `{}`.
class Hooks {
 public:
  virtual ~Hooks() = default;

  /// Before the run, with each other feature of the server.
  virtual void meet(Hooks& /*other*/) {}

  virtual sim::Task on_socket_operation(Worker& /*backend*/) { return {}; }
  virtual sim::Task on_parse(Worker& /*backend*/, Statement /*statement*/) { return {}; }
  virtual sim::Task on_plan(Worker& /*backend*/, Statement /*statement*/) { return {}; }
  virtual sim::Task on_execute(Worker& /*backend*/, Statement /*statement*/) { return {}; }
  virtual sim::Task on_commit(Worker& /*backend*/) { return {}; }

  /// At the end of a run of a fixed length, perhaps in mid-transaction.
  virtual sim::Task on_disconnect(Worker& /*backend*/) { return {}; }

  virtual std::vector<Episode*> episodes() { return {}; }

  /// Adds the feature's figures for the run that `tally` sums up.
  virtual void report(const Tally& /*tally*/, Report& /*report*/) const {}
};

/// A statistics feature as a scenario sets it up, for both models.
class Feature {
 public:
  virtual ~Feature() = default;

  /// For the simulator.
  virtual std::unique_ptr<Hooks> attach(Host& host) const = 0;

  /// For the analytic model: adds what a statement costs on average under `load`.
  virtual void add_demand(const Load& load, Demand& demand) const = 0;
  virtual void report(const Load& /*load*/, Report& /*report*/) const {}

  /// For both: adds figures that follow from the others, and work that comes seconds apart.
  virtual void finish_outcome(const Drive& /*drive*/, Outcome& /*outcome*/) const {}
};

using Features = std::vector<std::unique_ptr<const Feature>>;

struct FeatureKind {
  std::span<const Parameter* const> parameters;

  /// Those of them that `advise` takes, whose subject is pg_stat_statements alone.
  std::span<const Parameter* const> advisable = {};

  /// Null if the scenario leaves the feature off. `setup` and `context` outlive the result.
  std::unique_ptr<const Feature> (*make)(const Scenario& scenario, const Setup& setup,
                                         const Context& context);

  /// What remains of it in a server without statistics; for most, nothing.
  std::unique_ptr<const Feature> (*make_bare)(const Scenario& scenario,
                                              const Setup& setup) = nullptr;
};

/// Every feature, in the order in which their hooks run.
const std::vector<FeatureKind>& feature_kinds();

Features make_features(const Scenario& scenario, const Setup& setup, const Context& context);
Features make_bare_features(const Scenario& scenario, const Setup& setup);

}  // namespace pgstatsim
