#include "models/features/stat_statements/table/entry_table.h"

#include <cmath>
#include <numeric>
#include <span>
#include <utility>

namespace pgstatsim::pgss {
namespace {

constexpr double kStickyKeptPerPass = 0.5;

/// A usage at some rank differs little from the last pass's, so it is first sought within this
/// ratio.
constexpr double kBandRatio = 1.015;

/// After one execution with its planning, usage is at most this.
constexpr double kMostNewcomerUsage = 3;

/// The value at `rank`, by quickselect. Usages have many ties. Unlike std::nth_element, this sets
/// those aside, and partitions without a branch that would be mispredicted.
double select(std::span<double> values, std::size_t rank) {
  for (;;) {
    const double pivot = values[sim::scramble(values.size()) % values.size()];
    std::size_t below = 0;
    std::size_t equal = 0;
    for (const double value : values) {
      below += static_cast<std::size_t>(value < pivot);
      equal += static_cast<std::size_t>(value == pivot);
    }
    if (rank >= below && rank < below + equal) return pivot;
    const double side = rank < below ? -1 : 1;
    if (rank >= below) rank -= below + equal;
    std::size_t kept = 0;
    for (const double value : values) {
      values[kept] = value;
      kept += static_cast<std::size_t>(side * value > side * pivot);
    }
    values = values.first(kept);
  }
}

}  // namespace

EntryTable::Slot EntryTable::insert(std::uint64_t key, std::uint32_t text_bytes) {
  return add({.key = key,
              .usage = median_usage(),
              .text_bytes = text_bytes,
              .is_sticky = true,
              .is_live = true});
}

EntryTable::Slot EntryTable::add(const Entry& entry) {
  if (3 * size() >= buckets_.size()) {
    buckets_.assign(2 * buckets_.size(), kAbsent);
    --unused_hash_bits_;
    for (Slot slot = 0; slot < entries_.size(); ++slot) {
      if (entries_[slot].is_live) link(slot);
    }
  }
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<Slot>(entries_.size()));
    entries_.emplace_back();
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  entries_[slot] = entry;
  record_bytes_ += entry.text_bytes + 1;
  link(slot);
  return slot;
}

// Two selections give the same median and the same victims as PostgreSQL's full sort. Their loops
// have no branches, which would be mispredicted.
EntryTable::Pass EntryTable::evict() {
  const std::size_t count = entries_.size();
  const double high = last_victim_usage_ * kBandRatio;
  usages_.resize(count);
  lowest_.resize(count);
  std::size_t repeated = 0;
  std::size_t candidates = 0;
  for (Slot slot = 0; slot < count; ++slot) {
    Entry& entry = entries_[slot];
    repeated += static_cast<std::size_t>(entry.usage > kMostNewcomerUsage);
    const double usage = entry.usage * (entry.is_sticky ? kStickyKeptPerPass : kUsageKeptPerPass);
    usages_[slot] = entry.usage = usage;
    lowest_[candidates] = slot;
    candidates += static_cast<std::size_t>(usage <= high);
  }
  const Pass pass{.mean_record_bytes = std::floor(record_bytes_ / static_cast<double>(count)),
                  .repeated_share = static_cast<double>(repeated) / static_cast<double>(count)};
  is_median_due_ = true;

  const auto victims = static_cast<std::size_t>(victims_per_pass(static_cast<int>(count)));
  if (candidates < victims) {
    std::iota(lowest_.begin(), lowest_.end(), 0);
    candidates = count;
  }
  remove_lowest(victims, candidates);
  return pass;
}

double EntryTable::median_usage() {
  if (!std::exchange(is_median_due_, false)) return median_usage_;
  const double low = median_usage_ / kBandRatio;
  const double high = median_usage_ * kBandRatio;
  candidates_.resize(usages_.size());
  std::size_t below = 0;
  std::size_t within = 0;
  for (const double usage : usages_) {
    candidates_[within] = usage;
    const auto is_below = static_cast<std::size_t>(usage < low);
    below += is_below;
    within += static_cast<std::size_t>(usage <= high) - is_below;
  }
  const std::size_t rank = usages_.size() / 2;
  if (rank >= below && rank < below + within) {
    return median_usage_ = select(std::span(candidates_).first(within), rank - below);
  }
  candidates_ = usages_;
  return median_usage_ = select(candidates_, rank);
}

void EntryTable::remove_lowest(std::size_t victims, std::size_t candidates) {
  const std::span<const Slot> slots = std::span(lowest_).first(candidates);
  candidates_.resize(usages_.size());
  for (std::size_t index = 0; const Slot slot : slots) candidates_[index++] = usages_[slot];
  last_victim_usage_ = select(std::span(candidates_).first(candidates), victims - 1);
  tied_.clear();
  for (const Slot slot : slots) {
    if (usages_[slot] == last_victim_usage_) {
      // Not the hash of the buckets, or survivors would crowd some of them.
      tied_.emplace_back(sim::scramble(~entries_[slot].key), slot);
    } else if (usages_[slot] < last_victim_usage_) {
      remove(slot);
      --victims;
    }
  }
  std::ranges::nth_element(tied_, tied_.begin() + static_cast<std::ptrdiff_t>(victims - 1));
  for (const auto& [hash, slot] : std::span(tied_).first(victims)) remove(slot);
}

void EntryTable::link(Slot slot) {
  std::size_t bucket = home_of(entries_[slot].key);
  while (buckets_[bucket] != kAbsent) bucket = next(bucket);
  buckets_[bucket] = slot;
}

void EntryTable::remove(Slot slot) {
  std::size_t hole = home_of(entries_[slot].key);
  while (buckets_[hole] != slot) hole = next(hole);
  // Close the gap with any later entry of the run that probed past it.
  const std::size_t mask = buckets_.size() - 1;
  for (std::size_t bucket = next(hole); buckets_[bucket] != kAbsent; bucket = next(bucket)) {
    const std::size_t home = home_of(entries_[buckets_[bucket]].key);
    if (((bucket - home) & mask) < ((bucket - hole) & mask)) continue;
    buckets_[hole] = buckets_[bucket];
    hole = bucket;
  }
  buckets_[hole] = kAbsent;
  entries_[slot].is_live = false;
  record_bytes_ -= entries_[slot].text_bytes + 1;
  free_slots_.push_back(slot);
}

}  // namespace pgstatsim::pgss
