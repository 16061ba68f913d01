#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "sim/random.h"

namespace pgstatsim::pgss {

/// How many entries a pass removes from a table that is full at `max`.
constexpr int victims_per_pass(int max) { return std::min(max, std::max(10, max / 20)); }

inline constexpr double kUsageKeptPerPass = 0.99;

/// pg_stat_statements' hashtable and its eviction rule. It needs no clock.
///
/// Each counted call adds 1 to an entry's usage. When a new key finds the table full, one pass
/// multiplies every usage by 0.99 and removes the lowest 5%. An entry that was made at parse time
/// and never counted is sticky: it starts at the median usage, and halves with each pass.
/// Ties are many; they fall by a fixed hash of the key, as the real scan order does.
class EntryTable {
 public:
  /// An entry's place, which it keeps until it is evicted. Below `max`.
  using Slot = std::uint32_t;
  static constexpr Slot kAbsent = std::numeric_limits<Slot>::max();

  struct Entry {
    std::uint64_t key = 0;
    double usage = 0;
    std::uint32_t text_bytes = 0;
    bool is_sticky = false;
    bool is_live = false;
  };

  /// What a pass saw, victims included.
  struct Pass {
    double mean_record_bytes = 0;  ///< A text with its terminator, rounded down.
    double repeated_share = 0;     ///< Entries whose usage ties with hardly any other.
  };

  explicit EntryTable(int max) : max_(static_cast<std::size_t>(max)) {}

  /// O(1).
  Slot find(std::uint64_t key) const {
    for (std::size_t bucket = home_of(key);; bucket = next(bucket)) {
      const Slot slot = buckets_[bucket];
      if (slot == kAbsent || entries_[slot].key == key) return slot;
    }
  }

  /// Adds a sticky entry. The key must be absent, and the table not full. O(1).
  Slot insert(std::uint64_t key, std::uint32_t text_bytes);

  /// The same as counting it at once, but it spares each pass the search for its median.
  Slot insert_counted(std::uint64_t key, std::uint32_t text_bytes, double calls) {
    return add({.key = key, .usage = 1 + calls, .text_bytes = text_bytes, .is_live = true});
  }

  void count(Slot slot, double calls = 1) {
    Entry& entry = entries_[slot];
    entry.usage = (entry.is_sticky ? 1 : entry.usage) + calls;
    entry.is_sticky = false;
  }

  /// One pass over the table, which must be full. O(max).
  Pass evict();

  bool is_full() const { return size() == max_; }
  std::size_t size() const { return entries_.size() - free_slots_.size(); }
  std::size_t size_bytes() const {
    return (sizeof(Entry) * entries_.size()) + (sizeof(Slot) * buckets_.size());
  }
  double record_bytes() const { return record_bytes_; }  ///< Of all live texts.
  const std::vector<Entry>& entries() const { return entries_; }

  /// Just after a pass these are its victims, whose entries still show their keys.
  const std::vector<Slot>& free_slots() const { return free_slots_; }

 private:
  std::size_t home_of(std::uint64_t key) const {
    return (key * sim::kGoldenRatioBits) >> unused_hash_bits_;
  }
  std::size_t next(std::size_t bucket) const { return (bucket + 1) & (buckets_.size() - 1); }
  Slot add(const Entry& entry);
  double median_usage();
  void remove_lowest(std::size_t victims, std::size_t candidates);
  void link(Slot slot);
  void remove(Slot slot);

  std::size_t max_;
  std::vector<Entry> entries_;
  std::vector<Slot> free_slots_;
  std::vector<Slot> buckets_ = std::vector<Slot>(16, kAbsent);  // Linear probing, at most 1/3 full.
  unsigned unused_hash_bits_ = 60;
  std::vector<double> usages_;  // As the last pass left them.
  // Scratch space of a pass.
  std::vector<double> candidates_;
  std::vector<Slot> lowest_;
  std::vector<std::pair<std::uint64_t, Slot>> tied_;

  double last_victim_usage_ = 2;
  double median_usage_ = 10;
  bool is_median_due_ = false;
  double record_bytes_ = 0;
};

}  // namespace pgstatsim::pgss
