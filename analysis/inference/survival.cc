#include "analysis/inference/survival.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "models/features/stat_statements/table/entry_table.h"

namespace pgstatsim::inference {
namespace {

constexpr double kDecayPerPass = 1 - pgss::kUsageKeptPerPass;
constexpr double kNewcomerUsage = 2;

/// Usage forgets within a few hundred passes, so a longer window only has more calls.
constexpr double kLongestSimulatedWindow = 1500;

/// An entry that has been there for this share of that is taken never to leave.
constexpr double kLastingShare = 0.6;

/// At first a one-off outlasts a table's worth of others. Recurring queries then crowd it out.
constexpr double kFirstLife = 19;
constexpr double kCrowdingPasses = 40;

constexpr double kRateRatio = 1.4;
constexpr double kBinRatio = 1.4;

/// A query that is called at every other pass never leaves, so the bins end there. In a short
/// window they go on to the second, so that there are enough of them to show a law.
constexpr double kLastingCallsPerPass = 0.5;
constexpr double kLeastCallsOfLastBin = 40;

/// A key a little more frequent than the last bin may still fall into it by chance.
constexpr double kHighestRatePerLastBin = 1.5;

/// Below this, a second call in an entry's life is so rare that its chance is linear in the rate.
constexpr double kLeastSimulatedCallsPerLife = 0.02;
constexpr double kLeastCallsPerPass = 2e-5;
constexpr double kSimulatedCalls = 40'000;
constexpr double kFewestSimulatedKeys = 300;

/// Rows are counted over a stretch around the export, which takes fewer keys than one instant.
constexpr double kStretchShare = 0.1;

}  // namespace

Survival::Survival(double window, double life)
    : window_passes_(std::min(window, kLongestSimulatedWindow)),
      stretch_(window / window_passes_),
      life_passes_(life),
      upper_edges_{1} {
  while (upper_edges_.back() < std::max(kLastingCallsPerPass * window, kLeastCallsOfLastBin)) {
    upper_edges_.push_back(
        std::max(upper_edges_.back() + 1, std::floor(upper_edges_.back() * kBinRatio)));
  }
  Rate endless{.rows = std::vector<double>(bins()), .insertions = 1};
  endless.rows[0] = std::min(life / window, 1.0);

  double calls = kHighestRatePerLastBin * upper_edges_.back();
  while (calls / window * life >= kLeastSimulatedCallsPerLife) {
    rates_.push_back({.calls_per_key = calls, .rows = {}});
    calls /= kRateRatio;
  }
  parallel_for(rates_.size(), {}, [this](std::size_t index) {
    rates_[index] = simulate(rates_[index].calls_per_key);
  });
  const Rate rarest = rates_.back();
  while (calls / window >= kLeastCallsPerPass) {
    const double share = calls / rarest.calls_per_key;
    Rate& rate = rates_.emplace_back(endless);
    rate.calls_per_key = calls;
    rate.insertions = std::lerp(1.0, rarest.insertions, share);
    for (std::size_t bin = 0; bin < bins(); ++bin) {
      rate.rows[bin] +=
          std::pow(share, std::max<std::size_t>(bin, 1)) * (rarest.rows[bin] - endless.rows[bin]);
    }
    calls /= kRateRatio;
  }
  rates_.push_back(endless);
}

std::size_t Survival::bin_of(double calls) const {
  return std::ranges::lower_bound(upper_edges_, calls) - upper_edges_.begin();
}

double Survival::least_usage_at(double time) const {
  const double early_share = std::max(
      0.0, std::exp(-time / kCrowdingPasses) - std::exp(-window_passes_ / kCrowdingPasses));
  const double life = std::lerp(life_passes_, std::max(kFirstLife, life_passes_), early_share);
  return kNewcomerUsage * std::exp(-kDecayPerPass * life);
}

/// The part of the real window that is not simulated is like the later half of this one.
double Survival::insertions_like(double time) const {
  if (time >= window_passes_) return 0;
  return time > window_passes_ / 2 ? (2 * stretch_) - 1 : 1;
}

Survival::Rate Survival::simulate(double calls_per_key) const {
  const double from = window_passes_ * (1 - kStretchShare);
  const double until = window_passes_ * (1 + kStretchShare);
  const double simulated_calls = calls_per_key / stretch_;
  const double gap = window_passes_ / simulated_calls;
  const double least_usage = least_usage_at(window_passes_);
  const double least_usage_ever = least_usage_at(0);
  const auto keys =
      static_cast<int>(std::max(kSimulatedCalls / simulated_calls, kFewestSimulatedKeys));

  sim::Random random(1, 0);
  std::vector<double> time_in_bin(bins() + 1);
  double insertions = 0;
  for (int key = 0; key < keys; ++key) {
    double usage = 0;
    double calls = 0;
    double inserted_at = 0;
    for (double now = random.exponential(gap); now < until;) {
      if (usage < least_usage_ever || (usage < least_usage && usage < least_usage_at(now))) {
        insertions += insertions_like(now);
        inserted_at = now;
        calls = 0;
        usage = kNewcomerUsage - 1;
      }
      ++calls;
      ++usage;
      const double next = now + random.exponential(gap);
      if (next > from) {
        const double evicted_at = now + (std::log(usage / least_usage) / kDecayPerPass);
        const bool is_lasting = now - inserted_at > kLastingShare * window_passes_;
        time_in_bin[bin_of(is_lasting ? calls * stretch_ : calls)] +=
            std::max(0.0, std::min({next, evicted_at, until}) - std::max(now, from));
      }
      usage *= std::exp(-kDecayPerPass * (next - now));
      now = next;
    }
  }
  const double all_calls = keys * calls_per_key;
  Rate rate{.calls_per_key = calls_per_key,
            .rows = {time_in_bin.begin(), time_in_bin.end() - 1},
            .insertions = insertions / all_calls,
            .frequent_share = time_in_bin.back() / (until - from) / keys};
  for (double& rows : rate.rows) rows /= (until - from) * all_calls;
  return rate;
}

}  // namespace pgstatsim::inference
