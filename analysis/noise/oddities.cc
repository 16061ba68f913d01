#include "analysis/noise/oddities.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace pgstatsim::noise {
namespace {

constexpr double kFalseAlarmChance = 0.01;

/// Smaller oddities do not matter, however clear they are.
constexpr double kLeastLogSize = 0.02;

Eigen::VectorXd centred(const std::vector<double>& values) {
  return Eigen::Map<const Eigen::VectorXd>(values.data(), std::ssize(values)).array() -
         mean(values);
}

std::vector<double> without(std::vector<double> values, std::size_t index) {
  values.erase(values.begin() + static_cast<std::ptrdiff_t>(index));
  return values;
}

/// Whether a run lies outside what the others predict, on one side with chance `tail`.
bool stands_out(const std::vector<double>& logs, std::size_t index, double tail) {
  const std::vector<double> others = without(logs, index);
  const auto count = static_cast<double>(others.size());
  const double spread = std::sqrt(sum_of_squares(others) / (count - 1) * (1 + (1 / count)));
  return std::abs(logs[index] - mean(others)) >
         std::max(kLeastLogSize, spread * t_quantile(count - 1, tail));
}

std::optional<std::size_t> find_odd_run(const std::vector<double>& logs) {
  if (logs.size() < 3) return std::nullopt;
  // A cold start is expected, so it takes less to believe in it.
  if (logs.front() < mean(logs) && stands_out(logs, 0, kFalseAlarmChance)) return 0;
  Eigen::Index farthest = 0;
  centred(logs).cwiseAbs().maxCoeff(&farthest);
  const auto index = static_cast<std::size_t>(farthest);
  const double tail = kFalseAlarmChance / 2 / static_cast<double>(logs.size());
  return stands_out(logs, index, tail) ? std::optional(index) : std::nullopt;
}

std::optional<double> find_drift(const std::vector<double>& logs) {
  const auto count = static_cast<double>(logs.size());
  if (count < 4) return std::nullopt;
  const Eigen::VectorXd times = Eigen::VectorXd::LinSpaced(std::ssize(logs), -0.5, 0.5);
  const Eigen::VectorXd speeds = centred(logs);
  const double drift = times.dot(speeds) / times.squaredNorm();
  const double error = (speeds - (drift * times)).norm() / std::sqrt(count - 2) / times.norm();
  const double least =
      std::max(kLeastLogSize, error * t_quantile(count - 2, kFalseAlarmChance / 2));
  return std::abs(drift) > least ? std::optional(drift) : std::nullopt;
}

}  // namespace

Oddities find_oddities(std::span<const double> values, bool lower_is_better) {
  std::vector<double> logs = log_speeds(values, lower_is_better);
  Oddities found;
  found.odd_run = find_odd_run(logs);
  if (found.odd_run) {
    const double odd = logs[*found.odd_run];
    logs = without(logs, *found.odd_run);
    found.odd_run_pct = 100 * std::expm1(odd - mean(logs));
  }
  if (const std::optional<double> drift = find_drift(logs))
    found.drift_pct = 100 * std::expm1(*drift);
  return found;
}

bool looks_paired(const Samples& samples) {
  if (samples.base.size() != samples.candidate.size() || samples.base.size() < 4) return false;
  // A cold first run on both sides must not pass for it.
  const Eigen::VectorXd base = centred(without(log_speeds(samples.base, false), 0));
  const Eigen::VectorXd candidate = centred(without(log_speeds(samples.candidate, false), 0));
  constexpr double kLeastCorrelation = 0.98;
  return base.maxCoeff() - base.minCoeff() > std::log(3) &&
         base.dot(candidate) > kLeastCorrelation * base.norm() * candidate.norm();
}

}  // namespace pgstatsim::noise
