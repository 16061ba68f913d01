// Uses every promised name of the C++ library, so a change that breaks one stops this building.

#include <pgstatsim/predict.h>

#include <iostream>

namespace {

constexpr const char* kProfile = R"({
  "format": "pgstatsim-machine", "format_version": 1, "name": "ours", "evidence": "extrapolated",
  "hardware": {"vcpus": 4, "threads_per_core": 1, "vcpus_per_complex": 4, "vcpus_per_socket": 4,
               "l2_bytes": 1048576, "l3_bytes": 33554432}})";

bool is_refused(const pgstatsim::Parameters& parameters) {
  try {
    pgstatsim::predict(parameters);
    return false;
  } catch (const pgstatsim::InputError& error) {
    std::cout << "refused: " << error.what() << '\n';
    return true;
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test too.
int main() {
  int checks = 0;
  const pgstatsim::Options options{.machine_profiles = {{"ours", kProfile}},
                                   .check_interrupt = [&checks] { ++checks; }};
  const pgstatsim::Prediction answer =
      pgstatsim::predict({{"machine", "ours"}, {"distinct_ratio", "0.5"}}, options);
  std::cout << answer.machine << " (" << answer.evidence << ") loses "
            << answer.figures.at("loss_pct") << "%. " << answer.bottleneck << '\n';
  for (const std::string& warning : answer.warnings) std::cout << warning << '\n';

  const bool is_right = answer.machine == "ours" && answer.figures.at("loss_pct") > 5 &&
                        answer.time_us.at("eviction") > 0 &&
                        answer.loss_points.at("eviction") > 0 && checks > 0 &&
                        !answer.figures.contains("lwlock_backends") &&
                        is_refused({{"clients", "0"}}) && is_refused({{"settings", "a.conf"}});
  return is_right ? 0 : 1;
}
