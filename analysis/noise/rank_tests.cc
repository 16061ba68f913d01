#include "analysis/noise/rank_tests.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pgstatsim::noise {
namespace {

constexpr std::size_t kMostForExact = 60;

/// Twice each value's rank, so that the mean rank of ties is whole.
std::vector<std::size_t> doubled_ranks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<std::size_t> ranks;
  for (const double value : values) {
    const auto below = std::ranges::lower_bound(sorted, value) - sorted.begin();
    const auto up_to = std::ranges::upper_bound(sorted, value) - sorted.begin();
    ranks.push_back(static_cast<std::size_t>(below + up_to + 1));
  }
  return ranks;
}

/// For each sum, the subsets of `size` ranks that have it.
std::vector<double> count_subsets(std::vector<std::size_t> ranks, std::size_t size) {
  std::ranges::sort(ranks);
  std::vector ways(size + 1, std::vector<double>((size * ranks.back()) + 1));
  ways[0][0] = 1;
  for (std::size_t seen = 0; const std::size_t rank : ranks) {
    // A subset that the remaining ranks cannot fill up is of no use.
    const std::size_t remaining = ranks.size() - ++seen;
    for (std::size_t taken = std::min(seen, size); taken > 0 && taken + remaining >= size;
         --taken) {
      double* const with = ways[taken].data() + rank;
      const double* const without = ways[taken - 1].data();
      const std::size_t others = taken - 1;
      for (std::size_t sum = others * taken; sum <= others * rank; ++sum) with[sum] += without[sum];
    }
  }
  return ways[size];
}

/// The same for subsets of any size.
std::vector<double> count_subsets(const std::vector<std::size_t>& ranks) {
  std::vector<double> ways{1};
  for (const std::size_t rank : ranks) {
    ways.resize(ways.size() + rank);
    for (std::size_t sum = ways.size() - 1; sum >= rank; --sum) ways[sum] += ways[sum - rank];
  }
  return ways;
}

double exact_p_value(const std::vector<double>& ways, std::size_t observed) {
  const auto at = ways.begin() + static_cast<std::ptrdiff_t>(observed);
  const double tail =
      std::min(std::accumulate(ways.begin(), at + 1, 0.0), std::accumulate(at, ways.end(), 0.0));
  return std::min(1.0, 2 * tail / std::accumulate(ways.begin(), ways.end(), 0.0));
}

/// With a continuity correction of half a rank.
double normal_p_value(double excess, double variance) {
  return variance == 0 ? 1
                       : std::min(1.0, std::erfc((std::abs(excess) - 1) / std::sqrt(2 * variance)));
}

double signed_rank(const Samples& samples) {
  std::vector<double> sizes;
  std::vector<bool> is_rise;
  for (std::size_t pair = 0; pair < samples.base.size(); ++pair) {
    const auto [smaller, larger] = std::minmax(samples.base[pair], samples.candidate[pair]);
    if (smaller == larger) continue;
    sizes.push_back(larger / smaller);
    is_rise.push_back(samples.candidate[pair] > samples.base[pair]);
  }
  const std::vector<std::size_t> ranks = doubled_ranks(sizes);
  std::size_t observed = 0;
  double expected = 0;
  double variance = 0;
  for (std::size_t index = 0; index < ranks.size(); ++index) {
    observed += is_rise[index] ? ranks[index] : 0;
    expected += static_cast<double>(ranks[index]) / 2;
    variance += std::pow(static_cast<double>(ranks[index]) / 2, 2);
  }
  if (ranks.size() > kMostForExact)
    return normal_p_value(static_cast<double>(observed) - expected, variance);
  return exact_p_value(count_subsets(ranks), observed);
}

double rank_sum(const Samples& samples) {
  std::vector<double> all = samples.base;
  all.insert(all.end(), samples.candidate.begin(), samples.candidate.end());
  const std::vector<std::size_t> ranks = doubled_ranks(all);
  const std::size_t observed =
      std::accumulate(ranks.begin(), ranks.begin() + std::ssize(samples.base), std::size_t{0});
  if (all.size() <= kMostForExact)
    return exact_p_value(count_subsets(ranks, samples.base.size()), observed);

  const auto count = static_cast<double>(all.size());
  const auto first = static_cast<double>(samples.base.size());
  double squares = 0;
  for (const std::size_t rank : ranks)
    squares += std::pow(static_cast<double>(rank) - (count + 1), 2);
  return normal_p_value(static_cast<double>(observed) - (first * (count + 1)),
                        first * (count - first) * squares / (count * (count - 1)));
}

}  // namespace

double rank_p_value(const Samples& samples) {
  return samples.is_paired ? signed_rank(samples) : rank_sum(samples);
}

}  // namespace pgstatsim::noise
