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

double insertions_of(const ViewExport& entries, int max) {
  pgss::Traffic traffic{.max = max, .groups = {}};
  for (const QueryGroup& group : workload_from_export(entries, 1).groups) {
    traffic.groups.push_back({.keys = static_cast<double>(group.keys),
                              .calls_per_statement = group.calls_per_transaction});
  }
  const std::vector<double> insertions = pgss::expected_churn(traffic).insertions_per_statement;
  return std::accumulate(insertions.begin(), insertions.end(), 0.0) * top_level_calls(entries);
}

class Ranking {
 public:
  Ranking(const ViewExport& seen, int max) : max_(max) {
    std::ranges::copy_if(seen, std::back_inserter(lasting_),
                         [](const ExportedEntry& row) { return row.calls > 0; });
    std::ranges::stable_sort(lasting_, std::greater{}, &ExportedEntry::calls);
    // Rows beyond those that a pass spares have only just come.
    const auto spared = static_cast<std::size_t>(max - pgss::victims_per_pass(max));
    while (lasting_.size() > spared && lasting_.back().calls < lasting_[spared * 3 / 4].calls / 2) {
      newcomers_[lasting_.back().family].push_back(lasting_.back());
      ++newcomer_count_;
      lasting_.pop_back();
    }
    const std::size_t upper = lasting_.size() / 8;
    const std::size_t lower = lasting_.size() * 3 / 5;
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

Completed by_continuing_ranks(const ViewExport& seen, double deallocs, int max) {
  const Ranking ranking(seen, max);
  const double insertions = deallocs * pgss::victims_per_pass(max);
  const auto excess = [&](double log_calls) {
    return (insertions_of(ranking.continued(std::exp(log_calls)), max) / insertions) - 1;
  };
  const double log_calls =
      find_root(excess, std::log(insertions) - 3, std::log(insertions) + 30, 1e-3);
  // Nothing here rules out that all misses are new queries, or that none is.
  return {.entries = ranking.continued(std::exp(log_calls)), .endless_calls_high = insertions};
}

}  // namespace pgstatsim::inference
