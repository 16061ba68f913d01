#include "models/features/stat_statements/designs/policies.h"

#include <utility>

namespace pgstatsim::pgss {

Policies::Policies(const Module& module)
    : store(module.design.skips_when_busy ? skipping_store() : stock_store()),
      entry_guard(spinlock_guard()) {
  const Design& design = module.design;
  if (design.is_redesign) {
    store = redesigned_store(module);
  } else if (design.flush_interval_ns > 0) {
    store = with_local_counters(module, std::move(store));
  }
  if (design.entry_lock == Design::EntryLock::kLwLock) entry_guard = lwlock_guard();
  if (design.entry_lock == Design::EntryLock::kAtomics) entry_guard = atomics_guard();
}

}  // namespace pgstatsim::pgss
