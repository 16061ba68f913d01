#include "analysis/planning/findings.h"

#include <algorithm>
#include <functional>

namespace pgstatsim::planning {

std::vector<Finding> find_causes(std::vector<Harm> harms, const Prediction& prediction) {
  const bool is_flat_out =
      figure_of(prediction, figures::kTps) >= figure_of(prediction, figures::kCapacityTps);
  std::ranges::stable_sort(harms, std::greater{}, &Harm::severity);
  std::vector<Finding> findings;
  for (const Harm& harm : harms) {
    auto finding = std::ranges::find(findings, harm.cause, &Finding::cause);
    if (finding == findings.end()) {
      finding = findings.insert(
          finding, {.cause = std::string(harm.cause), .is_notable = harm.is_notable()});
    }
    if (harm.name == (is_flat_out ? "throughput" : "time")) finding->time_pct = harm.value;
    if (harm.name == "pause") finding->pause_ms = harm.value;
  }
  return findings;
}

}  // namespace pgstatsim::planning
