#include "pybind/exports.h"

#include <algorithm>
#include <limits>

#include "workloads/waiting.h"

namespace pgstatsim::bindings {
namespace {

/// PostgreSQL keeps no longer text.
constexpr double kMostTextBytes = 1U << 30U;
constexpr double kNeverNoted = std::numeric_limits<std::uint8_t>::max();

/// Calls `take` with each entry and its cell, unless the column is None.
template <typename Take>
void for_each_cell(ViewExport& entries, const pybind11::handle& column, Take take) {
  if (column.is_none()) return;
  for (std::size_t row = 0; const pybind11::handle cell : column) {
    take(entries.at(row++), cell.cast<double>());
  }
}

void read_statements(const pybind11::object& columns, ViewExport& entries) {
  const auto read = [&](const char* name, auto take) {
    for_each_cell(entries, columns.attr(name), take);
  };
  const auto code = [](double cell) { return static_cast<std::uint8_t>(cell); };
  read("commands", [&](auto& entry, double cell) { entry.command = Command{code(cell)}; });
  read("families", [&](auto& entry, double cell) { entry.family = Family{code(cell)}; });
  read("skeletons",
       [](auto& entry, double cell) { entry.skeleton = static_cast<std::uint32_t>(cell); });
  read("is_prepared", [](auto& entry, double cell) { entry.is_prepared = cell != 0; });
  read("noted_from_version", [&](auto& entry, double cell) {
    entry.has_constants = cell != kNeverNoted;
    entry.noted_from_version = code(cell);
  });
  read("nodes", [](auto& entry, double cell) {
    entry.has_text = cell > 0;
    if (entry.has_text) entry.shape.nodes = cell;
  });
  read("constants", [](auto& entry, double cell) { entry.shape.constants = cell; });
  read("listed_constants", [](auto& entry, double cell) { entry.shape.listed_constants = cell; });
  read("tables", [](auto& entry, double cell) { entry.shape.tables = cell; });
  read("joins", [](auto& entry, double cell) { entry.shape.join_steps = join_steps_of(cell); });
  read("hidden_lists", [](auto& entry, double cell) { entry.hidden_lists = cell; });
  for (std::size_t era = 0; const pybind11::handle ids : columns.attr("ids")) {
    for_each_cell(entries, ids, [era](auto& entry, double cell) {
      entry.later_ids.at(era) = static_cast<std::uint32_t>(cell);
    });
    ++era;
  }
}

/// A query returns a row or looks for one. SAVEPOINT, SET and COMMIT do neither.
bool does_nothing(const CallCounters& call) {
  return call.rows == 0 && call.blocks_hit == 0 && call.blocks_moved == 0;
}

void take_for_utility(ExportedEntry& entry) {
  entry.command = Command::kTransactionControl;
  entry.has_constants = false;
  entry.family = Family::kOtherUtilities;
}

void read_counters(const pybind11::object& counters, ViewExport& entries) {
  std::vector<CallCounters> calls(entries.size());
  const auto read = [&](const char* name, auto take) {
    for_each_cell(entries, counters.attr("get")(name), [&](ExportedEntry& entry, double cell) {
      take(entry, calls[&entry - entries.data()], cell / std::max(entry.calls, 1.0));
    });
  };
  read("plan_time_ms", [](auto& entry, auto& /*call*/, double ms) { entry.plan_ns = 1e6 * ms; });
  read("io_time_ms", [](auto& /*entry*/, auto& call, double ms) { call.io_time_ns = 1e6 * ms; });
  read("blocks_hit", [](auto& /*entry*/, auto& call, double blocks) { call.blocks_hit = blocks; });
  read("blocks_moved",
       [](auto& /*entry*/, auto& call, double blocks) { call.blocks_moved = blocks; });
  read("blocks_spilled",
       [](auto& /*entry*/, auto& call, double blocks) { call.blocks_moved += blocks; });
  read("rows",
       [](auto& entry, auto& call, double rows) { entry.execution.rows = call.rows = rows; });
  read("squared_time_ms2",
       [](auto& entry, auto& /*call*/, double ms2) { entry.execution.mean_square_ms2 = ms2; });
  for (const char* name : {"blocks_moved", "blocks_spilled", "blocks_written"}) {
    read(name, [](auto& entry, auto& /*call*/, double blocks) {
      entry.execution.file_calls = entry.execution.file_calls.value_or(0) + blocks;
    });
  }
  const bool has_rows = counters.contains("rows");
  for (std::size_t row = 0; ExportedEntry& entry : entries) {
    CallCounters& call = calls[row++];
    call.time_ns = 1e6 * entry.total_time_ms.value_or(0) / std::max(entry.calls, 1.0);
    entry.wait_shares = wait_shares_of(call);
    if (call.blocks_hit) entry.execution.blocks = *call.blocks_hit + call.blocks_moved;
    if (has_rows && !entry.has_text && does_nothing(call)) take_for_utility(entry);
  }
}

}  // namespace

ViewExport entries_of(const pybind11::object& read) {
  ViewExport entries(pybind11::len(read.attr("calls")));
  const auto column = [&](const char* name, auto take) {
    for_each_cell(entries, read.attr(name), take);
  };
  column("calls", [](auto& entry, double cell) { entry.calls = cell; });
  column("total_time_ms", [](auto& entry, double cell) { entry.total_time_ms = cell; });
  column("text_bytes", [](auto& entry, double cell) {
    entry.text_bytes = static_cast<std::uint32_t>(std::min(cell, kMostTextBytes));
  });
  column("is_toplevel", [](auto& entry, double cell) { entry.is_toplevel = cell != 0; });
  read_statements(read.attr("statements"), entries);
  read_counters(read.attr("counters"), entries);
  return entries;
}

}  // namespace pgstatsim::bindings
