#pragma once

#include <functional>
#include <vector>

#include "models/feature/feature.h"
#include "models/postgres/own_work.h"

namespace pgstatsim::monitoring {

/// A group of queries, as monitoring meets each call of it.
struct Call {
  const QueryGroup& group;
  std::size_t index;  ///< Of the group.
  double per_statement;
  Phases phases;

  /// What an anchor has added to a statement of which nothing else is known.
  double unexplained_ns;
};

/// A workload's statements at one scale of their own work, and at one set of costs.
class Statements {
 public:
  using OfCall = std::function<double(const Call&)>;

  Statements(const Setup& server_setup, const Costs& own_costs, double work_scale);

  Amount each(const OfCall& of_call) const;
  double per_statement(const OfCall& of_call) const;

  /// The mean of `of_call`, over as many occasions as `weight` gives each call.
  double mean(const OfCall& of_call, const OfCall& weight) const;

  /// Computing. What a rare long statement does beyond the others' time is spread over them all,
  /// as its own work is, since a run would see too few such statements.
  Step compute(const Cause& cause, const OfCall& work_ns) const;

  /// How much longer code takes that last ran before `own_work_ns` of other work, with `chance`.
  double chill(double own_work_ns, double chance = 1) const;
  double chill(const Call& call, double chance = 1) const {
    return chill(call.phases.cpu_ns(), chance);
  }

  /// The same for a few instructions, which a round trip to the client slows most of all.
  double hook_chill(const Call& call) const;

  /// Passing through one extension's executor hooks.
  double hooks_ns(const Call& call) const;

  /// The timer of a whole statement, which extensions share.
  double timer_ns(const Call& call) const;

  const Setup& setup;
  const Costs& costs;
  std::vector<Call> calls;  ///< By group.

 private:
  double mean_cpu_ns_;
};

/// A feature whose work is counted at the end of a statement's execution.
class PerStatement : public Feature {
 public:
  explicit PerStatement(const Setup& setup) : setup_(setup) {}

  void write_steps(const Costs& costs, Script& script) const override;

 protected:
  const Setup& setup() const { return setup_; }
  Statements statements_of(const Drive& drive) const {
    return {setup_, setup_.machine.costs, drive.work_scale};
  }

 private:
  virtual Steps steps(const Statements& statements) const = 0;

  const Setup& setup_;
};

/// Stands for a feature that is asked for and cannot work. It only says so.
std::unique_ptr<const Feature> without_effect(std::string warning);

}  // namespace pgstatsim::monitoring
