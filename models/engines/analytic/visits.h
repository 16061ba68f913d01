#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "models/feature/steps.h"
#include "models/postgres/setup.h"

namespace pgstatsim {

/// How often a statement sent brings a backend to each hook, by the group that it is there for.
class Occasions {
 public:
  explicit Occasions(const Setup& setup);

  const std::vector<double>& at(Hook hook) const {
    return by_hook_[static_cast<std::size_t>(hook)];
  }

 private:
  std::array<std::vector<double>, kHooks> by_hook_;
};

/// One step, and how often it is taken for each statement sent.
template <typename Action>
struct Visit {
  Action action;
  double per_statement = 0;
  std::optional<std::size_t> within;  ///< The index of the hold around it.
};

/// A list of visits for each resource, whichever features they come from.
template <typename Action>
using ByResource = std::vector<std::vector<Visit<Action>>>;

/// The steps of an average statement, without their order or their conditions.
struct Visits {
  /// O(steps), and O(groups) more for each step that depends on the group.
  Visits(const Script& script, const Occasions& occasions, double own_statements_per_ns);

  std::vector<Visit<step::Spend>> work;
  std::vector<Visit<step::Hold>> holds;
  std::vector<std::vector<std::size_t>> holds_by_lock;  ///< Indexes into `holds`.
  ByResource<step::TakeTurn> turns;
  ByResource<step::Spin> spins;
  ByResource<step::Send> sends;
  ByResource<step::WritePipe> pipes;
  ByResource<step::Flush> flushes;
  ByResource<step::LockRow> row_locks;
  Counts counts;
  bool depend_on_rate = false;
};

}  // namespace pgstatsim
