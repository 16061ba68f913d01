#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/random.h"

namespace pgstatsim::sim {

/// Draws an index in proportion to its weight, by Walker's alias method. O(1), after
/// O(n) to build.
///
/// Boost's discrete_distribution does the same, but takes two random words and a division.
class AliasTable {
 public:
  AliasTable() = default;
  explicit AliasTable(std::span<const double> weights);

  std::uint32_t draw(Random& random) const {
    // The whole part picks a column, and the fraction one of its two indexes.
    const Uint128 point = Uint128{random()} * columns_.size();
    const auto own = static_cast<std::uint32_t>(point >> 64U);
    const Column& column = columns_[own];
    const std::uint32_t alias = column.alias;
    return static_cast<double>(static_cast<std::uint64_t>(point) >> 11U) * 0x1p-53 <
                   column.own_share
               ? own
               : alias;
  }

 private:
  struct Column {
    double own_share = 1;
    std::uint32_t alias = 0;
  };

  std::vector<Column> columns_;
};

}  // namespace pgstatsim::sim
