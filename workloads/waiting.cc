#include "workloads/waiting.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace pgstatsim {
namespace {

/// The CPU time that an execution needs for itself, and for each block and row.
struct CpuBound {
  double fixed_ns;
  double hit_ns;
  double moved_block_ns;
  double row_ns;
};

/// The first is an index lookup with everything in the caches. The second is a cold backend that
/// joins each of a block's 200 tuples. A slow block that was read is more likely a slow read.
constexpr CpuBound kLeastCpu{
    .fixed_ns = 20'000, .hit_ns = 300, .moved_block_ns = 300, .row_ns = 50};
constexpr CpuBound kMostCpu{
    .fixed_ns = 200'000, .hit_ns = 80'000, .moved_block_ns = 20'000, .row_ns = 2'000};

/// Without a count of blocks, an execution is given so many.
constexpr double kUncountedBlocks = 25;

/// So much of a block's I/O time is the kernel copying it, which is CPU time.
constexpr double kBlockCopyNs = 5'000;

double cpu_ns(const CpuBound& bound, const CallCounters& call, double uncounted_blocks) {
  return bound.fixed_ns + (call.blocks_hit.value_or(uncounted_blocks) * bound.hit_ns) +
         (call.blocks_moved * bound.moved_block_ns) + (call.rows * bound.row_ns);
}

double mean_of(const Workload& workload, double WaitShares::* share) {
  double sum_ns = 0;
  for (const QueryGroup& group : workload.groups) {
    sum_ns += group.calls_per_transaction * group.execute_ns.value_or(0) * group.wait_shares.*share;
  }
  return sum_ns / workload.statements_per_transaction();
}

}  // namespace

WaitShares wait_shares_of(const CallCounters& call) {
  if (call.time_ns <= 0) return {};
  const auto share_beyond = [&](double cpu_time_ns) {
    return std::clamp(1 - (cpu_time_ns / call.time_ns), 0.0, 1.0);
  };
  const double io_share =
      share_beyond(call.time_ns - call.io_time_ns + (kBlockCopyNs * call.blocks_moved));
  return {.least = io_share,
          .likely = std::max(io_share, share_beyond(cpu_ns(kMostCpu, call, kUncountedBlocks))),
          .most = std::max(io_share, share_beyond(cpu_ns(kLeastCpu, call, 0)))};
}

WaitRange wait_range(const Workload& workload) {
  return {.least_ns = mean_of(workload, &WaitShares::least),
          .likely_ns = mean_of(workload, &WaitShares::likely),
          .most_ns = mean_of(workload, &WaitShares::most)};
}

void set_mean_wait(Workload& workload, double mean_ns) {
  const WaitRange range = wait_range(workload);
  const std::array means_ns{0.0, range.least_ns, range.likely_ns, range.most_ns};
  const auto* const upper = std::ranges::lower_bound(means_ns.begin() + 1, means_ns.end(), mean_ns);
  const auto step = static_cast<std::size_t>(upper - means_ns.begin());
  for (QueryGroup& group : workload.groups) {
    if (group.is_nested) continue;
    const auto& [least, likely, most] = group.wait_shares;
    const std::array shares{0.0, least, likely, most};
    double share = most;
    if (upper != means_ns.end()) {
      const double way = mean_ns > 0 ? (mean_ns - upper[-1]) / (upper[0] - upper[-1]) : 0;
      share = std::lerp(shares[step - 1], shares[step], way);
    }
    group.wait_shares = {.least = share, .likely = share, .most = share};
    group.added_wait_ns = std::max(mean_ns - range.most_ns, 0.0);
  }
}

}  // namespace pgstatsim
