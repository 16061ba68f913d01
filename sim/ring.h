#pragma once

#include <cstddef>
#include <vector>

namespace pgstatsim::sim {

/// A first-in, first-out queue. Unlike std::deque it allocates only when it grows. O(1).
template <typename Item>
class Ring {
 public:
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  const Item& front() const { return items_[head_]; }

  void push(Item item) {
    if (size_ == items_.size()) grow();
    items_[wrap(head_ + size_++)] = item;
  }

  Item pop() {
    const Item item = items_[head_];
    head_ = wrap(head_ + 1);
    --size_;
    return item;
  }

 private:
  std::size_t wrap(std::size_t index) const { return index & (items_.size() - 1); }

  void grow() {
    std::vector<Item> larger(2 * items_.size());
    for (std::size_t i = 0; i < size_; ++i) larger[i] = items_[wrap(head_ + i)];
    items_.swap(larger);
    head_ = 0;
  }

  std::vector<Item> items_ = std::vector<Item>(8);
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

}  // namespace pgstatsim::sim
