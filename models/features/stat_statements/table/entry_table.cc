#include "models/features/stat_statements/table/entry_table.h"

#include <cmath>
#include <span>

namespace pgstatsim::pgss {
namespace {

constexpr double kStickyKeptPerPass = 0.5;
constexpr double kBandRatio = 1.025;

/// After one execution with its planning, usage is at most this.
constexpr double kMostNewcomerUsage = 3;

}  // namespace

EntryTable::Slot EntryTable::insert(std::uint64_t key, std::uint32_t text_bytes) {
  if (3 * size() >= buckets_.size()) {
    buckets_.assign(2 * buckets_.size(), kAbsent);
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
  entries_[slot] = {.key = key,
                    .usage = median_usage_,
                    .text_bytes = text_bytes,
                    .is_sticky = true,
                    .is_live = true};
  record_bytes_ += text_bytes + 1;
  link(slot);
  return slot;
}

EntryTable::Pass EntryTable::evict() {
  const std::size_t count = entries_.size();
  std::size_t repeated = 0;
  usages_.resize(count);
  for (std::size_t slot = 0; slot < count; ++slot) {
    Entry& entry = entries_[slot];
    repeated += static_cast<std::size_t>(entry.usage > kMostNewcomerUsage);
    usages_[slot] = entry.usage *= entry.is_sticky ? kStickyKeptPerPass : kUsageKeptPerPass;
  }
  const Pass pass{.mean_record_bytes = std::floor(record_bytes_ / static_cast<double>(count)),
                  .repeated_share = static_cast<double>(repeated) / static_cast<double>(count)};

  // Two selections give the same median and the same victims as PostgreSQL's full sort.
  const auto victims = static_cast<std::size_t>(victims_per_pass(static_cast<int>(count)));
  median_usage_ = usage_at_rank(count / 2, median_usage_);
  last_victim_usage_ = usage_at_rank(victims - 1, last_victim_usage_);
  remove_lowest(static_cast<std::ptrdiff_t>(victims));
  return pass;
}

/// It differs little from the last pass's, so a narrow band around `guess` usually holds it.
double EntryTable::usage_at_rank(std::size_t rank, double guess) {
  const double low = guess / kBandRatio;
  const double high = guess * kBandRatio;
  candidates_.resize(usages_.size());
  std::size_t below = 0;
  std::size_t within = 0;
  // Without branches, which would be mispredicted.
  for (const double usage : usages_) {
    candidates_[within] = usage;
    const auto is_below = static_cast<std::size_t>(usage < low);
    below += is_below;
    within += static_cast<std::size_t>(usage <= high) - is_below;
  }
  if (rank < below || rank >= below + within) {
    candidates_ = usages_;
    below = 0;
  } else {
    candidates_.resize(within);
  }
  const auto wanted = candidates_.begin() + static_cast<std::ptrdiff_t>(rank - below);
  std::ranges::nth_element(candidates_, wanted);
  return *wanted;
}

void EntryTable::remove_lowest(std::ptrdiff_t victims) {
  lowest_.resize(usages_.size());
  std::size_t found = 0;
  for (Slot slot = 0; slot < usages_.size(); ++slot) {
    lowest_[found] = slot;
    found += static_cast<std::size_t>(usages_[slot] <= last_victim_usage_);
  }
  tied_.clear();
  for (const Slot slot : std::span(lowest_).first(found)) {
    if (usages_[slot] == last_victim_usage_) {
      // Not the hash of the buckets, or survivors would crowd some of them.
      tied_.emplace_back(sim::scramble(~entries_[slot].key), slot);
    } else {
      remove(slot);
      --victims;
    }
  }
  std::ranges::nth_element(tied_, tied_.begin() + (victims - 1));
  for (std::ptrdiff_t index = 0; index < victims; ++index) remove(tied_.begin()[index].second);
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
