#include "analysis/predict/figures.h"

#include "models/features/list.h"

namespace pgstatsim::figures {

const std::vector<const Figure*>& all() {
  static const auto kAll = with_those_of_features({&kVcpus,
                                                   &kConnections,
                                                   &kBaseTps,
                                                   &kTps,
                                                   &kLossPct,
                                                   &kLossPctLow,
                                                   &kLossPctHigh,
                                                   &kSamplingErrorPoints,
                                                   &kBaseCapacityTps,
                                                   &kCapacityTps,
                                                   &kCapacityLossPct,
                                                   &kCapacityLossPctLow,
                                                   &kCapacityLossPctHigh,
                                                   &kLoadTps,
                                                   &kLoadFactorLimit,
                                                   &kBusyConnections,
                                                   &kBaseCpuPct,
                                                   &kCpuPct,
                                                   &kCollapsedTimePct,
                                                   &kCollapseRiskPct,
                                                   &kBaseLatencies.p50,
                                                   &kBaseLatencies.p99,
                                                   &kBaseLatencies.p999,
                                                   &kLatencies.p50,
                                                   &kLatencies.p99,
                                                   &kLatencies.p999,
                                                   &kActiveBackends,
                                                   &kWaitingBackends,
                                                   &kWaitCpuPct,
                                                   &kWaitLwLockPct,
                                                   &kWaitSpinDelayPct,
                                                   &kLwLockBackends,
                                                   &kSpinDelayBackends,
                                                   &kBaseElapsedS,
                                                   &kElapsedS},
                                                  &FeatureRecord::figures);
  return kAll;
}

}  // namespace pgstatsim::figures
