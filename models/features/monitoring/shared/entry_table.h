#pragma once

#include "models/features/monitoring/shared/statements.h"
#include "models/features/stat_statements/table/traffic.h"

/// Extensions keep their counters much as pg_stat_statements does, and at its costs.
namespace pgstatsim::monitoring {

/// A shared lock on the table, a lookup, and the entry's spinlock, `visits` times for each call.
/// `counters_size` is in those of pg_stat_statements.
Step update_entry(const Statements& statements, const Resource& table_lock,
                  const Resource& entry_lock, const Statements::OfCall& visits,
                  double counters_size);

/// A store into the backend's own slot of a shared array, under an exclusive lock, for each query
/// that `is_noted`.
Step note_in_slot(const Setup& setup, const Costs& costs, const Resource& lock,
                  const std::function<bool(const QueryGroup&)>& is_noted);

/// Making an entry under the exclusive lock.
Step insert_entry(const Costs& costs, const Resource& table_lock);

/// The steady state of a table that evicts by usage, by the formula of pg_stat_statements.
class Evictions {
 public:
  Evictions(const pgss::Traffic& traffic, Memo& memo);

  double insertions(const Call& call) const;

  /// The passes, each at the call that fills the table.
  Step passes(const Statements& statements, const Resource& table_lock) const;

  Burden burden(const Setup& setup, const Outcome& outcome) const;

 private:
  Work pass(const Costs& costs) const;

  int max_;
  std::shared_ptr<const pgss::Churn> churn_;
};

}  // namespace pgstatsim::monitoring
