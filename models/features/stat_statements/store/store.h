#pragma once

#include <memory>

#include "models/features/stat_statements/store/mean_table.h"
#include "models/features/stat_statements/store/shared_table.h"

namespace pgstatsim::pgss {

/// The policy for how a call gets to its entry: which locks it takes, and in what order.
class Store {
 public:
  virtual ~Store() = default;

  virtual sim::Task store(SharedTable& table, Worker& backend, StoreCall call) const = 0;

  /// All that this comes to for an average statement, for the analytic model.
  virtual Steps on_average(const MeanTable& table) const = 0;
};

/// PostgreSQL's own.
std::unique_ptr<const Store> stock_store();

}  // namespace pgstatsim::pgss
