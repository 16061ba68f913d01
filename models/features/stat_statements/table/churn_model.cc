#include "models/features/stat_statements/table/churn_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "base/roots.h"
#include "models/features/stat_statements/table/entry_table.h"

namespace pgstatsim::pgss {
namespace {

/// Halfway between a newcomer's usage and the usage at which entries are typically evicted.
constexpr double kUsageAtRisk = 1.9;

/// Keys whose rates are within this ratio share a class.
constexpr double kClassWidth = 1.3;

/// A call keeps an entry's usage above a newcomer's for about this share of the passes that usage
/// remembers. After that, the entry ties with the one-offs again.
constexpr double kStandsOutForShare = 1.0 / 3;

/// From this usage on, Stirling's formula gives the stay, and from the next an entry never leaves,
/// so that larger odds would only lose precision.
constexpr double kLargestTabulated = 30;
constexpr double kLastingUsage = 1e6;
constexpr std::size_t kTableSteps = 120;

/// The brackets of the two searches, in powers of e. They only have to be wide enough.
constexpr double kFirstLogStep = 3;
constexpr double kLongestLogStep = 200;
constexpr double kLogLifeBelowEdge = 40;
constexpr double kLogLifeAboveEdge = 20;

/// ln of how much longer than a one-off an entry stays, if its mean usage from hits is `usage`.
/// This is the mean time that shot noise takes to sink to a level, as an integral over s.
double integrate_log_stay(double usage) {
  constexpr double kStep = 0.1;
  constexpr int kSteps = 500;
  double ein = 0;
  double stay = 0;
  double one_off_stay = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double s = (step + 0.5) * kStep;
    const double growth = -std::expm1(-s) / s * kStep;
    stay += std::exp((usage * (ein + (growth / 2))) - (kUsageAtRisk * s));
    one_off_stay += std::exp(-kUsageAtRisk * s);
    ein += growth;
  }
  return std::log(stay / one_off_stay);
}

double log_stay(double usage) {
  if (usage >= kLargestTabulated) {
    const double log_factorial =
        (usage * (std::log(usage) - 1)) + (0.5 * std::log(2 * std::numbers::pi * usage));
    return log_factorial + (usage * (std::numbers::egamma - std::log(kUsageAtRisk)));
  }
  static const auto kTable = [] {
    std::array<double, kTableSteps + 1> table{};
    for (std::size_t step = 0; step <= kTableSteps; ++step) {
      table[step] = integrate_log_stay(kLargestTabulated * static_cast<double>(step) / kTableSteps);
    }
    return table;
  }();
  const double position = usage / kLargestTabulated * kTableSteps;
  const auto step = static_cast<std::size_t>(position);
  return std::lerp(kTable[step], kTable[step + 1], position - static_cast<double>(step));
}

/// The fate of keys that are called `calls` times a pass.
struct Fate {
  Fate(double calls, bool is_counted)
      : called_chance(-std::expm1(-calls)),
        log_odds(std::log(called_chance) +
                 (is_counted ? log_stay(std::min(calls / (1 - kUsageKeptPerPass), kLastingUsage))
                             : 0)) {}

  /// Just after a pass, if a one-off survives exp(log_life) passes.
  double resident_chance(double log_life) const { return 1 / (1 + std::exp(-log_odds - log_life)); }
  double insertions_per_pass(double log_life) const {
    return called_chance / (1 + std::exp(log_odds + log_life));
  }

  double called_chance;
  double log_odds;
};

struct KeyClass {
  double keys = 0;
  double calls_per_statement = 0;
  bool is_counted = true;
};

std::vector<KeyClass> classes_of(const Traffic& traffic) {
  std::map<std::pair<int, bool>, KeyClass> by_rate;
  for (const KeyTraffic& group : traffic.groups) {
    if (group.calls_per_statement == 0) continue;
    const double rank = -std::log(group.calls_per_statement / group.keys) / std::log(kClassWidth);
    KeyClass& keys = by_rate[{static_cast<int>(rank), group.counts_per_call > 0}];
    keys.keys += group.keys;
    keys.calls_per_statement += group.calls_per_statement;
    keys.is_counted = group.counts_per_call > 0;
  }
  std::vector<KeyClass> classes;
  classes.reserve(by_rate.size());
  for (const auto& [rank, keys] : by_rate) classes.push_back(keys);
  return classes;
}

class Balance {
 public:
  explicit Balance(const Traffic& traffic)
      : classes_(classes_of(traffic)),
        victims_(victims_per_pass(traffic.max)),
        survivors_(traffic.max - victims_) {}

  /// Finds the statements a pass for which insertions equal victims.
  double solve_statements_per_pass() {
    double all_calls = 0;
    for (const KeyClass& keys : classes_) all_calls += keys.calls_per_statement;
    const auto excess = [this](double log_statements) {
      return std::log(insertions_per_pass(std::exp(log_statements)) / victims_);
    };
    double low = std::log(victims_ / all_calls);
    double step = kFirstLogStep;
    while (step < kLongestLogStep && excess(low + step) < 0) {
      low += step;
      step *= 2;
    }
    const double log_statements = find_root(excess, low, low + step, 1e-3);
    excess(log_statements);
    return std::exp(log_statements);
  }

  double log_life() const { return log_life_; }

 private:
  double insertions_per_pass(double statements) {
    fates_.clear();
    double marginal_log_odds = 0;
    double keys_ahead = 0;
    for (const KeyClass& keys : classes_) {
      fates_.emplace_back(statements * keys.calls_per_statement / keys.keys, keys.is_counted);
      if (keys_ahead <= survivors_) marginal_log_odds = fates_.back().log_odds;
      keys_ahead += keys.keys;
    }
    // The class at the table's edge is partly resident, which brackets a one-off's life.
    log_life_ = find_root(
        [this](double log_life) {
          return std::log(sum(&Fate::resident_chance, log_life) / survivors_);
        },
        -marginal_log_odds - kLogLifeBelowEdge, -marginal_log_odds + kLogLifeAboveEdge, 1e-4);
    return sum(&Fate::insertions_per_pass, log_life_);
  }

  double sum(double (Fate::*per_key)(double) const, double log_life) const {
    double total = 1e-300;
    for (std::size_t index = 0; index < fates_.size(); ++index) {
      total += classes_[index].keys * (fates_[index].*per_key)(log_life);
    }
    return total;
  }

  std::vector<KeyClass> classes_;  // The most called first.
  std::vector<Fate> fates_;
  double victims_;
  double survivors_;
  double log_life_ = 0;
};

}  // namespace

Churn expected_churn(const Traffic& traffic) {
  const std::size_t count = traffic.groups.size();
  Churn churn{.entries = std::vector<double>(count),
              .insertions_per_statement = std::vector<double>(count)};
  if (traffic.keys() <= traffic.max) {
    for (std::size_t index = 0; index < count; ++index) {
      const KeyTraffic& group = traffic.groups[index];
      churn.entries[index] = group.calls_per_statement > 0 ? group.keys : 0;
    }
    return churn;
  }

  Balance balance(traffic);
  const double statements = balance.solve_statements_per_pass();
  double insertions = 0;
  double entries = 0;
  double repeated = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const KeyTraffic& group = traffic.groups[index];
    if (group.calls_per_statement == 0) continue;
    const double calls = statements * group.calls_per_statement / group.keys;
    const Fate fate(calls, group.counts_per_call > 0);
    const double inserted = group.keys * fate.insertions_per_pass(balance.log_life());
    const double resident = group.keys * fate.resident_chance(balance.log_life());
    insertions += churn.insertions_per_statement[index] = inserted;
    entries += churn.entries[index] = resident + inserted;
    repeated += resident * -std::expm1(-kStandsOutForShare * calls / (1 - kUsageKeptPerPass));
  }
  // Single groups differ a little from their classes; the totals are known.
  for (std::size_t index = 0; index < count; ++index) {
    churn.insertions_per_statement[index] *=
        victims_per_pass(traffic.max) / statements / insertions;
    churn.entries[index] *= traffic.max / entries;
  }
  churn.repeated_share = repeated / entries;
  // It comes halfway between two passes, on average.
  churn.one_off_life_passes = 0.5 + std::exp(balance.log_life());
  return churn;
}

}  // namespace pgstatsim::pgss
