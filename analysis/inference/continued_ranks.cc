#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "analysis/inference/unseen.h"
#include "base/roots.h"
#include "models/features/stat_statements/table/churn_model.h"
#include "models/features/stat_statements/table/entry_table.h"

namespace pgstatsim::inference {
namespace {

constexpr double kRankRatio = 1.15;
constexpr double kLastRankInTables = 200;
constexpr double kSteepestZipf = 2;

/// The slope of the ranking is read between these shares of the rows. Above the first are a few
/// queries of their own kind, and below the second the counts have been cut short by evictions.
constexpr double kUpperRankShare = 1.0 / 8;
constexpr double kLowerRankShare = 3.0 / 5;

/// A newcomer has under half the calls of a row that has surely lasted, at this share of the ranks.
constexpr double kSettledRankShare = 3.0 / 4;
constexpr double kNewcomerCallsShare = 0.5;

/// The unseen calls are sought between these powers of e times the insertions.
constexpr double kLogFewestCallsPerInsertion = -3;
constexpr double kLogMostCallsPerInsertion = 30;

std::size_t rank_at(double rank_share, std::size_t rows) {
  return static_cast<std::size_t>(rank_share * static_cast<double>(rows) + 1e-9);
}

class Ranking {
 public:
  Ranking(const ViewExport& seen, int max) : max_(max) {
    std::ranges::copy_if(seen, std::back_inserter(lasting_),
                         [](const ExportedEntry& row) { return row.calls > 0; });
    std::ranges::stable_sort(lasting_, std::greater{}, &ExportedEntry::calls);
    // Rows beyond those that a pass spares have only just come.
    const auto spared = static_cast<std::size_t>(max - pgss::victims_per_pass(max));
    while (lasting_.size() > spared &&
           lasting_.back().calls <
               kNewcomerCallsShare * lasting_[rank_at(kSettledRankShare, spared)].calls) {
      newcomers_[lasting_.back().family].push_back(lasting_.back());
      ++newcomer_count_;
      lasting_.pop_back();
    }
    const std::size_t upper = rank_at(kUpperRankShare, lasting_.size());
    const std::size_t lower = rank_at(kLowerRankShare, lasting_.size());
    known_rank_ = static_cast<double>(lower + 1);
    known_calls_ = lasting_[lower].calls;
    if (lower > upper) {
      zipf_ = std::min(std::log(lasting_[upper].calls / known_calls_) /
                           std::log(known_rank_ / static_cast<double>(upper + 1)),
                       kSteepestZipf);
    }
    rarest_.assign(lasting_.begin() + static_cast<std::ptrdiff_t>(lower), lasting_.end());
  }

  /// The rows, and further queries with `unseen_calls` between them.
  ViewExport continued(double unseen_calls) const {
    ViewExport entries = lasting_;
    double calls_left = unseen_calls;
    for (const auto& [family, rows] : newcomers_) {
      if (!is_endless_by_nature(rows.front())) continue;
      const double calls = unseen_calls * static_cast<double>(rows.size()) / newcomer_count_;
      entries.push_back(entries_like(rows, kEndlessKeys, calls));
      calls_left -= calls;
    }
    auto rank = static_cast<double>(lasting_.size());
    while (calls_left >= 1 && rank < kLastRankInTables * max_) {
      const double step = std::ceil(rank * (kRankRatio - 1));
      const double calls_each = known_calls_ * std::pow((rank + (step / 2)) / known_rank_, -zipf_);
      const double calls = std::min(step * calls_each, calls_left);
      entries.push_back(entries_like(rarest_, std::ceil(calls / calls_each), calls));
      calls_left -= calls;
      rank += step;
    }
    if (calls_left >= 1) entries.push_back(entries_like(rarest_, kEndlessKeys, calls_left));
    return entries;
  }

 private:
  int max_;
  ViewExport lasting_;
  ViewExport rarest_;
  std::map<Family, ViewExport> newcomers_;
  double newcomer_count_ = 0;
  double known_rank_ = 1;
  double known_calls_ = 1;
  double zipf_ = 1;
};

}  // namespace

double insertions_of(const ViewExport& entries, int max) {
  pgss::Traffic traffic{.max = max, .groups = {}};
  for (const QueryGroup& group : workload_from_export(entries, 1).groups) {
    traffic.groups.push_back({.keys = static_cast<double>(group.keys),
                              .calls_per_statement = group.calls_per_transaction});
  }
  const std::vector<double> insertions = pgss::expected_churn(traffic).insertions_per_statement;
  return std::accumulate(insertions.begin(), insertions.end(), 0.0) * top_level_calls(entries);
}

Completed by_continuing_ranks(const ViewExport& seen, double deallocs, int max) {
  const Ranking ranking(seen, max);
  const double insertions = deallocs * pgss::victims_per_pass(max);
  const auto excess = [&](double log_calls) {
    return (insertions_of(ranking.continued(std::exp(log_calls)), max) / insertions) - 1;
  };
  const double log_calls = find_root(excess, std::log(insertions) + kLogFewestCallsPerInsertion,
                                     std::log(insertions) + kLogMostCallsPerInsertion, 1e-3);
  // Nothing here rules out that all misses are new queries, or that none is.
  return {.entries = ranking.continued(std::exp(log_calls)), .endless_calls_high = insertions};
}

}  // namespace pgstatsim::inference
