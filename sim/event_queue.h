#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/inline.h"
#include "sim/random.h"
#include "sim/time.h"

namespace pgstatsim::sim {

/// A time and a ticket, packed so that one integer comparison orders two events.
class Event {
 public:
  constexpr Event(Time time, std::uint64_t ticket)
      : bits_((static_cast<Uint128>(time.count()) << 64U) | ticket) {}

  Time time() const { return Time{static_cast<std::int64_t>(bits_ >> 64U)}; }
  std::uint64_t ticket() const { return static_cast<std::uint64_t>(bits_); }
  friend bool operator<(Event left, Event right) { return left.bits_ < right.bits_; }

 private:
  Uint128 bits_;
};

/// A binary heap of events: push and pop take O(log n).
///
/// Nearly every pop is followed by a push for the near future. So pop leaves the root vacant, and
/// the push sinks from there, usually by a level or two.
class EventQueue {
 public:
  bool empty() const { return size_ == (root_vacant_ ? 1U : 0U); }

  /// The time of the earliest event, or Time::max().
  Time next_time() const { return next_time_; }

  PGSTATSIM_INLINE void push(Event event) {
    next_time_ = std::min(next_time_, event.time());
    if (root_vacant_) {
      sink_from_root(event);
    } else {
      rise_from_end(event);
    }
  }

  /// The queue must not be empty.
  Event pop() {
    if (root_vacant_) {
      const Event last = heap_[size_];
      heap_[size_--] = kNever;
      sink_from_root(last);
    }
    root_vacant_ = true;
    next_time_ = std::min(heap_[2].time(), heap_[3].time());
    return heap_[1];
  }

 private:
  static constexpr Event kNever{Time::max(), 0};

  [[gnu::noinline]] void rise_from_end(Event event) {
    std::size_t hole = ++size_;
    if (heap_.size() < size_ + 3) heap_.resize(2 * heap_.size(), kNever);
    for (; hole > 1 && event < heap_[hole / 2]; hole /= 2) heap_[hole] = heap_[hole / 2];
    heap_[hole] = event;
  }

  PGSTATSIM_INLINE void sink_from_root(Event event) {
    Event* const heap = heap_.data();
    const std::size_t size = size_;
    std::size_t hole = 1;
    for (std::size_t child = 2; child <= size; child = 2 * hole) {
      child += static_cast<std::size_t>(heap[child + 1] < heap[child]);
      if (!(heap[child] < event)) break;
      heap[hole] = heap[child];
      hole = child;
    }
    heap[hole] = event;
    root_vacant_ = false;
  }

  std::vector<Event> heap_ = std::vector<Event>(8, kNever);  // From index 1, padded with kNever.
  Time next_time_ = Time::max();
  std::size_t size_ = 0;
  bool root_vacant_ = false;
};

}  // namespace pgstatsim::sim
