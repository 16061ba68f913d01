#pragma once

#include <vector>

namespace pgstatsim {

/// A measured throughput, as the rivals of the model see it.
struct RivalRow {
  double baseline_tps = 0;
  double tps = 0;
  double busy_vcpus = 1;
  int fold = 0;  ///< A row is predicted from those of the other folds; with -1, from all.
};

/// Each row's TPS if every transaction cost the same extra CPU time.
std::vector<double> predict_by_constant_cost(const std::vector<RivalRow>& rows);

/// Each row's TPS by Gunther's Universal Scalability Law, laid over its baseline:
/// baseline / (1 + a + b (n - 1) + c n (n - 1)) for n busy vCPUs, with a, b and c at least 0.
std::vector<double> predict_by_scalability_law(const std::vector<RivalRow>& rows);

}  // namespace pgstatsim
