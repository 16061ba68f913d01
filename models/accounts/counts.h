#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace pgstatsim {

/// Something that is counted, such as dropped messages. It is known by its address.
struct Counter {
  std::string_view name;
};

/// A number for each counter. O(counters).
class Counts {
 public:
  double& operator[](const Counter& counter) {
    const auto found = std::ranges::find(counts_, &counter, &Count::first);
    return (found == counts_.end() ? counts_.emplace_back(&counter, 0) : *found).second;
  }

  double of(const Counter& counter) const {
    const auto found = std::ranges::find(counts_, &counter, &Count::first);
    return found == counts_.end() ? 0 : found->second;
  }

  void add(const Counts& other, double weight) {
    for (const auto& [counter, amount] : other.counts_) (*this)[*counter] += weight * amount;
  }

 private:
  using Count = std::pair<const Counter*, double>;

  std::vector<Count> counts_;
};

}  // namespace pgstatsim
