#include "models/machine/profile_file.h"

#include <gtest/gtest.h>

#include "analysis/inputs/declarations.h"

namespace pgstatsim {
namespace {

constexpr Cost kFirst = cpu_cost("first_ns", "ns", "", {100});
constexpr Cost kSecond = cpu_cost("second_ns", "ns", "", {10});
constexpr Cost kThird = cpu_cost("third_ns", "ns", "", {1});
constexpr Cost kLater = cpu_cost("later_ns", "ns", "", {50});
constexpr Cost kLatency = other_cost("latency_ns", "ns", "", {80});

Costs costs_of_profile(const std::string& members) {
  const std::string json = R"({
      "format": "pgstatsim-machine", "format_version": 1, "name": "own", "based_on": "base",
      "hardware": {"vcpus": 1, "threads_per_core": 1, "vcpus_per_complex": 1,
                   "vcpus_per_socket": 1, "l2_bytes": 1024, "l3_bytes": 0},)" +
                           members + "}";
  return parse_machine(json, "own.json", {&kFirst, &kSecond, &kThird, &kLater, &kLatency},
                       [](const std::string&) { return Machine{}; })
      .costs;
}

const std::string kMostCosts = R"("costs": {"first_ns": {"value": 200, "unit": "ns"},
                                            "second_ns": {"value": 30, "unit": "ns"},
                                            "third_ns": {"value": 90, "unit": "ns"}})";

TEST(ProfileFile, ItsScaleStretchesTheCpuTimesThatItLeavesOut) {
  const Costs costs = costs_of_profile(
      R"("evidence": "calibrated", "cpu_time_scale": {"value": 1.5}, )" + kMostCosts);
  EXPECT_EQ(costs[kFirst], 200);
  EXPECT_EQ(costs[kLater], 75);
  EXPECT_EQ(costs[kLatency], 80);
}

TEST(ProfileFile, ANullIsAKeyLeftOut) {
  EXPECT_EQ(costs_of_profile(R"("evidence": "extrapolated", "cpu_time_scale": null)")[kLater], 50);
}

TEST(ProfileFile, ACostThatIsNewerThanACalibrationIsAsMuchSlowerAsItsOthers) {
  const Costs costs = costs_of_profile(R"("evidence": "calibrated", )" + kMostCosts);
  EXPECT_EQ(costs[kLater], 3 * 50);
  EXPECT_EQ(costs[kLatency], 80);
}

TEST(ProfileFile, AFewCostsOrAGuessSayNothingOfTheOthers) {
  EXPECT_EQ(costs_of_profile(R"("evidence": "extrapolated", )" + kMostCosts)[kLater], 50);
  EXPECT_EQ(costs_of_profile(R"("evidence": "calibrated",
                                "costs": {"first_ns": {"value": 900, "unit": "ns"}})")[kLater],
            50);
}

TEST(ProfileFile, TheRacingSpinnersOfTheFirstReleaseKeepTheirHandOver) {
  const std::string json = R"({
      "format": "pgstatsim-machine", "format_version": 1, "name": "own", "evidence": "calibrated",
      "hardware": {"vcpus": 1, "threads_per_core": 1, "vcpus_per_complex": 1,
                   "vcpus_per_socket": 1, "l2_bytes": 1024, "l3_bytes": 0},
      "costs": {"spinner_transfers": {"value": 0.6, "unit": "line transfers"},
                "racing_spinners": {"value": 24, "unit": "spinners"}}})";
  const Machine machine =
      parse_machine(json, "own.json", all_costs(), [](const std::string&) { return Machine{}; });
  // Of 48 spinners, that release charged for 48 * 24 / (48 + 24).
  EXPECT_DOUBLE_EQ(48 * machine.costs.spinner_transfers, 16 * 0.6);
}

}  // namespace
}  // namespace pgstatsim
