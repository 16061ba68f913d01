#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "models/feature/steps.h"
#include "models/features/stat_statements/table/entry_table.h"
#include "models/resources/resource_set.h"

namespace pgstatsim::pgss {

/// The policy for what guards an entry's counters.
class EntryGuard {
 public:
  /// The guards of all entries of one simulated table.
  class Guards {
   public:
    virtual ~Guards() = default;

    virtual sim::Task count(Worker& backend, EntryTable::Slot slot, const Work& counting) = 0;

    /// `backend` has made a new entry there.
    virtual void renew(const Worker& /*backend*/, EntryTable::Slot /*slot*/) {}

    /// Only a guard that can be tried without waiting ever says so.
    virtual bool is_busy(EntryTable::Slot /*slot*/) const { return false; }
  };

  virtual ~EntryGuard() = default;

  virtual std::unique_ptr<Guards> start(ResourceSet& resources, std::size_t entries) const = 0;

  /// One count, for the analytic model.
  virtual Steps on_average(const Costs& costs, const Work& counting, Spread spread,
                           std::optional<step::GivingUp> giving_up) const = 0;
};

/// PostgreSQL's own: a spinlock in each entry.
std::unique_ptr<const EntryGuard> spinlock_guard();

}  // namespace pgstatsim::pgss
