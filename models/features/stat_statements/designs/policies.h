#pragma once

#include <memory>

#include "models/features/stat_statements/store/store.h"

/// The proposed designs that change how a call is stored. Of the others, sampling is a step around
/// the hooks, partitions are instances of the table's lock, and a text limit changes the traffic.
namespace pgstatsim::pgss {

inline constexpr Resource kEntryLwLock{.name = "entry_lwlock",
                                       .words = "the LWLock of a hot entry",
                                       .cause = &kHits,
                                       .wait_event = Resource::WaitEvent::kLwLock};
inline constexpr Resource kEntryAtomics{
    .name = "entry_atomics", .words = "the counters of a hot entry", .cause = &kHits};

/// Drops a call that finds the table's lock or its entry's spinlock busy.
std::unique_ptr<const Store> skipping_store();

/// Counts in the backend, and goes through `shared` once in a flush interval for each key.
std::unique_ptr<const Store> with_local_counters(const Module& module,
                                                 std::unique_ptr<const Store> shared);

/// Takes no shared lock for a hit, and none for a pass.
std::unique_ptr<const Store> redesigned_store(const Module& module);

std::unique_ptr<const EntryGuard> lwlock_guard();
std::unique_ptr<const EntryGuard> atomics_guard();

/// Those that the module's design asks for.
struct Policies {
  /// `module` must outlive them.
  explicit Policies(const Module& module);

  std::unique_ptr<const Store> store;
  std::unique_ptr<const EntryGuard> entry_guard;
};

}  // namespace pgstatsim::pgss
