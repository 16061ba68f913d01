#include "models/exported_workload.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "models/pgss/churn_model.h"
#include "models/pgss/entry_table.h"
#include "models/roots.h"
#include "models/server_parameters.h"
#include "models/versions.h"
#include "models/wording.h"

namespace pgstatsim {
namespace {

using namespace parameters;

/// People choose a max of one or two significant digits, or a power of two.
std::optional<int> round_max_that_fits(int entries) {
  // A table that has evicted holds at least max - victims entries.
  const auto fits = [entries](int max) {
    return max >= std::max(entries, 100) && max - pgss::victims_per_pass(max) <= entries;
  };
  for (int unit = 1'000'000; unit >= 10; unit /= 10) {
    for (const int step : {unit, unit / 2}) {
      const int max = (entries + step - 1) / step * step;
      if (fits(max) && max / step <= 20) return max;
    }
  }
  const auto power_of_two = static_cast<int>(std::bit_ceil(static_cast<unsigned>(entries)));
  return fits(power_of_two) ? std::optional(power_of_two) : std::nullopt;
}

double miss_ratio(const Workload& workload, int max) {
  pgss::Traffic traffic{.max = max, .groups = {}};
  for (const QueryGroup& group : workload.groups) {
    traffic.groups.push_back({.keys = static_cast<double>(group.keys),
                              .calls_per_statement = group.calls_per_transaction});
  }
  const std::vector<double> insertions = pgss::expected_churn(traffic).insertions_per_statement;
  return std::accumulate(insertions.begin(), insertions.end(), 0.0);
}

Workload match_deallocs(const ViewExport& entries, double deallocs, int max,
                        std::uint32_t text_bytes) {
  const double insertions = deallocs * pgss::victims_per_pass(max);
  const auto excess = [&](double log_one_off_calls) {
    const double one_off_calls = std::exp(log_one_off_calls);
    const Workload workload = workload_from_export(entries, one_off_calls, text_bytes);
    double one_off_share = 0;
    for (const QueryGroup& group : workload.groups) {
      if (group.keys == kEndlessKeys) one_off_share += group.calls_per_transaction;
    }
    return (miss_ratio(workload, max) * one_off_calls / one_off_share / insertions) - 1;
  };
  const double most = std::log(insertions);
  return workload_from_export(entries, std::exp(find_root(excess, most - 8, most, 1e-3)),
                              text_bytes);
}

void check_calls(const ViewExport& entries, const std::string& name) {
  const auto is_sent = [](const ExportedEntry& entry) {
    return entry.calls > 0 && entry.is_toplevel;
  };
  if (std::ranges::none_of(entries, is_sent)) {
    throw InputError(name +
                     ": no top-level entry has a call; export again once the workload has run");
  }
}

ExportedWorkload infer(const Scenario& scenario, const ViewExport& entries,
                       const std::optional<InfoExport>& info) {
  const std::string name = scenario.text(kWorkload);
  check_calls(entries, name);
  const auto rows = static_cast<int>(entries.size());
  const auto text_bytes = static_cast<std::uint32_t>(scenario.number(kTextBytes));
  const std::optional<int> round_max = round_max_that_fits(rows);
  ExportedWorkload result;
  if (scenario.has(kExportMax)) result.max = static_cast<int>(scenario.number(kExportMax));
  if (result.max && *result.max < rows) {
    throw InputError(name + " has " + format_number(rows) + " entries, more than export_max " +
                     format_number(*result.max) + "; give the max of the server that it came from");
  }

  if (info && info->deallocs > 0) {
    if (!result.max) {
      result.max = round_max.value_or(std::max(rows, version_rules("18").default_max));
      result.warnings.push_back("the server of " + name + " is taken to have had max " +
                                format_number(*result.max) + ", from its " + format_number(rows) +
                                " entries; if it had another, give export_max");
    }
    if (rows < *result.max - (2 * pgss::victims_per_pass(*result.max))) {
      result.warnings.push_back("a table that has evicted is at least 95% full, so " + name +
                                " shows only a part of the workload; export every row");
    }
    result.workload = match_deallocs(entries, info->deallocs, *result.max, text_bytes);
    return result;
  }

  result.workload = workload_from_export(entries, 0, text_bytes);
  const std::optional<int> full_at = result.max ? result.max : round_max;
  if (!info && full_at && rows >= *full_at - (2 * pgss::victims_per_pass(*full_at))) {
    result.warnings.push_back(
        name + " is nearly full for max " + format_number(*full_at) +
        " and shows only survivors, so evictions are unknown and the loss may be far higher; give "
        "info, an export of pg_stat_statements_info");
  }
  // The server's max was at least its entries, which matters once they exceed the default.
  if (!result.max && rows > version_rules("18").default_max) result.max = round_max.value_or(rows);
  return result;
}

}  // namespace

ExportedWorkload infer_workload(const Scenario& scenario, const Context& context) {
  std::optional<InfoExport> info;
  if (scenario.has(kInfo)) {
    const auto found = context.infos.find(scenario.text(kInfo));
    if (found == context.infos.end()) {
      throw InputError("info names " + quote(scenario.text(kInfo)) + ", which was not read");
    }
    info = found->second;
  }
  const std::string name = scenario.text(kWorkload);
  const std::string key = "export " + std::to_string(info ? info->deallocs : -1) + " " +
                          std::to_string(scenario.given_number(kExportMax).value_or(0)) + " " +
                          std::to_string(scenario.number(kTextBytes)) + " " + name;
  return *context.memo->recall(key,
                               [&] { return infer(scenario, *context.exports.at(name), info); });
}

}  // namespace pgstatsim
