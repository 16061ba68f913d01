#pragma once

#include <gmock/gmock.h>

#include <algorithm>

#include "pgstatsim/predict.h"

namespace pgstatsim {

/// A feature's tests run once for each model.
class BothModels : public testing::TestWithParam<const char*> {
 protected:
  static Prediction answer(Parameters parameters) {
    parameters["model"] = GetParam();
    return predict(parameters);
  }

  /// With one client on one vCPU nothing waits, so a feature's time is the sum of its costs.
  /// `costs_json` lists those that the test sets.
  static Prediction alone(Parameters parameters, const std::string& costs_json = "") {
    parameters.insert(
        {{"model", GetParam()}, {"machine", "own"}, {"cores", "1"}, {"clients", "1"}});
    const std::string profile =
        R"({"format": "pgstatsim-machine", "format_version": 1, "name": "own",
            "evidence": "extrapolated",
            "hardware": {"vcpus": 2, "threads_per_core": 1, "vcpus_per_complex": 1,
                         "vcpus_per_socket": 96, "l2_bytes": 1048576, "l3_bytes": 33554432},
            "costs": {)" +
        costs_json + "}}";
    return predict(parameters, {.machine_profiles = {{"own", profile}}});
  }

  static std::string cost(const std::string& name, double value, const std::string& unit = "ns") {
    return '"' + name + R"(": {"value": )" + std::to_string(value) + R"(, "unit": ")" + unit +
           R"(", "source": "this test"})";
  }

  static double waits_us(const Prediction& prediction, std::string_view resource) {
    double sum_us = 0;
    for (const Wait& wait : prediction.waits)
      sum_us += wait.resource == resource ? wait.time_us : 0;
    return sum_us;
  }

  static void expect_refusal(const Parameters& parameters, const std::string& words) {
    EXPECT_THAT([&] { answer(parameters); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
  }
};

}  // namespace pgstatsim

#define PGSTATSIM_TEST_BOTH_MODELS(Suite)                                         \
  struct Suite : BothModels {}; /* NOLINT(bugprone-macro-parentheses): a name. */ \
  INSTANTIATE_TEST_SUITE_P(Feature, Suite, testing::Values("sim", "analytic"),    \
                           [](const auto& model) { return model.param; })
