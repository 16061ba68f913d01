#include "analysis/inference/exported_table.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/inference/selection.h"
#include "analysis/inference/unseen.h"
#include "base/figure.h"
#include "base/wording.h"
#include "models/features/stat_statements/table/entry_table.h"
#include "models/postgres/parameters.h"
#include "models/postgres/versions.h"

namespace pgstatsim::inference {
namespace {

using namespace parameters;

constexpr double kFewestPassesToInfer = 50;

/// The least that PostgreSQL allows.
constexpr int kLeastMax = 100;

/// A round number is at most so many of its steps: 1,500 and 9,500 are round, and 2,100 is not.
constexpr int kMostRoundSteps = 20;

/// A full table lacks the victims of its last pass, and a filter may drop as many rows again.
constexpr int kPassesMissingWhenFull = 2;

/// So many rows are more likely a whole table than a top list.
constexpr int kManyRows = 1000;

/// The inference may explain only this share of the evictions by its own error.
constexpr double kLeastExplainedShare = 0.5;

/// One-off entries that take this share of the table will fill it before long.
constexpr double kFillingShare = 0.15;
constexpr double kSoonS = kSecondsPerDay;

/// Too few calls to cost anything.
constexpr double kIdleShareOfCalls = 1e-6;

/// People choose a max of one or two significant digits, or a power of two.
std::optional<int> round_max_that_fits(int entries) {
  // A table that has evicted holds at least max - victims entries.
  const auto fits = [entries](int max) {
    return max >= std::max(entries, kLeastMax) && max - pgss::victims_per_pass(max) <= entries;
  };
  for (int unit = 1'000'000; unit >= 10; unit /= 10) {
    for (const int step : {unit, unit / 2}) {
      const int max = (entries + step - 1) / step * step;
      if (fits(max) && max / step <= kMostRoundSteps) return max;
    }
  }
  const auto power_of_two = static_cast<int>(std::bit_ceil(static_cast<unsigned>(entries)));
  return fits(power_of_two) ? std::optional(power_of_two) : std::nullopt;
}

bool is_nearly_full(int rows, int max) {
  return rows >= max - (kPassesMissingWhenFull * pgss::victims_per_pass(max));
}

class Inference {
 public:
  Inference(const Scenario& scenario, const ViewExport& entries, const ExportSigns& signs)
      : name_(scenario.text(kWorkload)),
        entries_(entries),
        rows_(static_cast<int>(entries.size())),
        round_max_(round_max_that_fits(rows_)) {
    result_.all_calls = result_.seen_calls = top_level_calls(entries);
    if (result_.seen_calls == 0) {
      throw InputError(name_ +
                       ": no top-level entry has a call; export again once the workload has run");
    }
    if (scenario.has(kExportMax)) result_.max = static_cast<int>(scenario.number(kExportMax));
    if (result_.max && *result_.max < rows_) {
      throw InputError(name_ + " has " + format_number(rows_) + " entries, but " +
                       scenario.name_of(kExportMax) + " is " + format_number(*result_.max) +
                       "; give the max of the server that it came from");
    }
    result_.is_partial = looks_like_a_selection(entries, signs);
    if (scenario.has(kTextBytes) && entries.front().text_bytes && !scenario.has(kDistinctRatio)) {
      result_.warnings.push_back(name_ + " has its own texts, so text_bytes has no effect");
    }
  }

  ExportedTable run(const std::optional<InfoExport>& info) && {
    if (info) result_.window_s = info->window_s;
    if (info && info->deallocs > 0) {
      add_evicted(*info);
    } else {
      take_as_it_is(info);
    }
    return {.summary = std::move(result_), .completed = std::move(completed_)};
  }

 private:
  static int default_max() { return version_rules("18").default_max; }

  void add_evicted(const InfoExport& info) {
    if (!result_.max) {
      // The top 100 or 1,000 rows would pass for a full table of that size.
      const bool is_top_list = result_.is_partial && !has_rare_entries(entries_, rows_);
      const int least = std::max(rows_, default_max());
      result_.max = is_top_list ? least : round_max_.value_or(least);
      result_.warnings.push_back(
          "the server of " + name_ + " is taken to have had max " + format_number(*result_.max) +
          ", from its " + format_number(rows_) + " entries; if it had another, give export_max");
    }
    const int max = *result_.max;
    result_.is_full = true;
    result_.is_partial = !is_nearly_full(rows_, max);
    if (result_.is_partial) {
      result_.warnings.push_back(
          "a table that has evicted is at least 95% full, so " + name_ +
          " shows only a part of the workload, and the rest is a guess; export every row");
    }
    if (result_.is_partial && round_max_ && rows_ >= kManyRows) {
      result_.warnings.push_back("or else " + name_ + " is a full table of max " +
                                 format_number(*round_max_) + "; if so, give that as export_max");
    }
    if (info.deallocs < kFewestPassesToInfer) {
      result_.warnings.push_back(
          "with only " + format_number(std::ceil(info.deallocs)) + " deallocs behind it, " + name_ +
          " says little of rare queries; export again after a hundred deallocs");
    }
    Completed completed = has_rare_entries(entries_, max)
                              ? from_rare_entries(entries_, info, max)
                              : by_continuing_ranks(entries_, info.deallocs, max);
    result_.all_calls = top_level_calls(completed.entries);
    check_against_count(completed.entries, info.deallocs, max);
    result_.endless_share_low = completed.endless_calls_low / result_.all_calls;
    result_.endless_share_high = completed.endless_calls_high / result_.all_calls;
    completed_ = std::move(completed.entries);
  }

  void check_against_count(const ViewExport& completed, double deallocs, int max) {
    const double evicted = deallocs * pgss::victims_per_pass(max);
    if (insertions_of(completed, max) >= kLeastExplainedShare * evicted) return;
    result_.evictions_are_unknown = true;
    result_.warnings.push_back("the rows of " + name_ +
                               " cannot explain so many deallocs, so the predicted rate of new "
                               "entries is too low; export the view and the info view together");
  }

  void take_as_it_is(const std::optional<InfoExport>& info) {
    const std::optional<int> full_at = result_.max ? result_.max : round_max_;
    const bool may_be_full = full_at && is_nearly_full(rows_, *full_at);
    result_.evictions_are_unknown = !info && (may_be_full || result_.is_partial);
    // Between two snapshots, a full table may have just missed its next pass.
    const bool is_interval = info && info->kept_entries;
    result_.is_full = may_be_full && (!info || is_interval);
    const auto single_calls =
        static_cast<double>(std::ranges::count(entries_, 1, &ExportedEntry::calls));
    const bool is_mostly_one_offs = rows_ >= kLeastMax && 2 * single_calls > rows_;
    if (is_interval) {
      keep_idle_entries();
      result_.is_filling = std::min(single_calls, new_entries(entries_, *info)) >= kLeastMax;
    } else {
      const double max = result_.max.value_or(default_max());
      const bool fills_soon = result_.window_s && single_calls * kSoonS > max * *result_.window_s;
      result_.is_filling = is_mostly_one_offs && (fills_soon || single_calls > kFillingShare * max);
    }
    if (result_.is_partial) {
      result_.warnings.push_back(name_ + " looks like a selection of " + format_number(rows_) +
                                 " rows, which says nothing of the "
                                 "other queries or of evictions; export every row, unsorted");
    } else if (result_.evictions_are_unknown) {
      result_.warnings.push_back(
          name_ + " is nearly full for max " + format_number(*full_at) +
          " and shows only the entries that were not evicted, so evictions "
          "are unknown and the loss may be far higher; give --info, an export "
          "of pg_stat_statements_info, or before version 14 two snapshots");
    } else if (!is_interval && is_mostly_one_offs) {
      result_.warnings.push_back("most entries of " + name_ + " were called once, so " +
                                 std::string(kStillFilling) +
                                 "; export again once it has begun to evict");
    }
    // The server's max was at least its entries, which matters once they exceed the default.
    if (!result_.max && rows_ > default_max()) result_.max = round_max_.value_or(rows_);
  }

  /// Entries that were not called in between still take up room, and scrapes still read them.
  void keep_idle_entries() {
    completed_ = entries_;
    for (ExportedEntry& entry : completed_) {
      if (entry.calls == 0) entry.calls = kIdleShareOfCalls * result_.seen_calls / rows_;
    }
  }

  std::string name_;
  const ViewExport& entries_;
  int rows_;
  std::optional<int> round_max_;
  ExportedWorkload result_;
  ViewExport completed_;
};

}  // namespace

ExportedTable infer_table(const Scenario& scenario, const ViewExport& entries,
                          const ExportSigns& signs, const std::optional<InfoExport>& info) {
  return Inference(scenario, entries, signs).run(info);
}

}  // namespace pgstatsim::inference
