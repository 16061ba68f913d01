#include "sim/alias_table.h"

#include <numeric>

namespace pgstatsim::sim {

AliasTable::AliasTable(std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::uint32_t> lacking;
  std::vector<std::uint32_t> spare;
  for (std::uint32_t index = 0; index < weights.size(); ++index) {
    const double share = weights[index] * static_cast<double>(weights.size()) / total;
    columns_.push_back({.own_share = share, .alias = index});
    (share < 1 ? lacking : spare).push_back(index);
  }
  while (!lacking.empty() && !spare.empty()) {
    Column& filled = columns_[lacking.back()];
    lacking.pop_back();
    filled.alias = spare.back();
    double& left = columns_[filled.alias].own_share;
    left -= 1 - filled.own_share;
    if (left >= 1) continue;
    lacking.push_back(spare.back());
    spare.pop_back();
  }
}

}  // namespace pgstatsim::sim
