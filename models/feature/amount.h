#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "workloads/workload.h"

namespace pgstatsim {

/// A number that may differ between a workload's groups of queries. Copies are cheap.
class Amount {
 public:
  Amount(double value) : factor_(value) {}  // NOLINT(misc-explicit-constructor): a plain number.

  /// `of_group` takes a group's index. O(groups), so a feature does this once and keeps it.
  template <typename OfGroup>
  static Amount by_index(const Workload& workload, OfGroup of_group) {
    std::vector<double> values;
    values.reserve(workload.groups.size());
    while (values.size() < workload.groups.size()) values.push_back(of_group(values.size()));
    if (std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end())
      return values.at(0);
    Amount amount = 1;
    amount.by_group_ = std::make_shared<const std::vector<double>>(std::move(values));
    return amount;
  }

  /// The same where `of_group` takes the QueryGroup.
  template <typename OfGroup>
  static Amount by_group(const Workload& workload, OfGroup of_group) {
    return by_index(workload, [&](std::size_t index) {
      return static_cast<double>(std::invoke(of_group, workload.groups[index]));
    });
  }

  bool is_uniform() const { return !by_group_; }
  bool is_always(double value) const { return is_uniform() && factor_ == value; }
  double of(std::size_t group) const { return by_group_ ? factor_ * (*by_group_)[group] : factor_; }

  friend Amount operator*(double factor, Amount amount) {
    if (factor == 0) return 0;
    amount.factor_ *= factor;
    return amount;
  }

  /// O(groups), unless both are uniform.
  Amount& operator+=(const Amount& other) {
    if (is_uniform() && other.is_uniform()) return *this = factor_ + other.factor_;
    std::vector<double> sums((is_uniform() ? other : *this).by_group_->size());
    for (std::size_t group = 0; group < sums.size(); ++group)
      sums[group] = of(group) + other.of(group);
    factor_ = 1;
    by_group_ = std::make_shared<const std::vector<double>>(std::move(sums));
    return *this;
  }

 private:
  double factor_;
  std::shared_ptr<const std::vector<double>> by_group_;
};

}  // namespace pgstatsim
