#include "pybind/exports.h"

#include <algorithm>
#include <cstring>

#include "workloads/waiting.h"

namespace pgstatsim::bindings {
namespace {

/// PostgreSQL keeps no longer text.
constexpr double kMostTextBytes = 1U << 30U;

/// Calls `take` with each entry and its cell, unless the column is None.
template <typename Take>
void for_each_cell(ViewExport& entries, const pybind11::handle& column, Take take) {
  if (column.is_none()) return;
  for (std::size_t row = 0; const pybind11::handle cell : column) {
    take(entries.at(row++), cell.cast<double>());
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

texts::TextFacts unpack_text_facts(std::string_view packed, std::size_t row) {
  texts::TextFacts facts;
  if (row >= packed.size() / sizeof facts) throw std::out_of_range("the export has no such row");
  std::memcpy(&facts, &packed[row * sizeof facts], sizeof facts);
  return facts;
}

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
  const pybind11::bytes packed = read.attr("statements").attr("packed");
  for (std::size_t row = 0; ExportedEntry& entry : entries)
    unpack_text_facts(packed, row++).apply_to(entry);
  read_counters(read.attr("counters"), entries);
  return entries;
}

}  // namespace pgstatsim::bindings
