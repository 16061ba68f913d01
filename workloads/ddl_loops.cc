#include "workloads/ddl_loops.h"

#include <array>

namespace pgstatsim {
namespace {

struct LoopCounts {
  double records;
  double bytes;
  double inserts_and_deletes;
  double updates;
  double invalidations;
};

struct Loop {
  std::string_view name;
  std::uint32_t statements;
  std::uint32_t text_bytes;
  double invalidating_commands;
  std::array<LoopCounts, 3> by_era;
};

/// As benchmarks/wal_records.py counts them at wal_level replica, on versions 9.6, 13 and 18. The
/// commands are those that 18 logs invalidations for.
constexpr std::array<Loop, 3> kLoops{{
    {"createtable",
     2,
     36,
     18,
     {{{260, 28'007, 116, 3, 218}, {235, 24'611, 104, 4, 194}, {208, 23'532, 100, 4, 188}}}},
    {"altertable",
     21,
     38,
     37,
     {{{396, 40'885, 154, 22, 351}, {370, 37'209, 142, 23, 327}, {343, 35'854, 138, 23, 321}}}},
    {"createfunction", 2, 52, 2, {{{11, 1104, 4, 0, 6}, {11, 1122, 4, 0, 6}, {11, 1398, 4, 0, 6}}}},
}};

}  // namespace

std::vector<std::string_view> ddl_loop_names() {
  std::vector<std::string_view> names;
  names.reserve(kLoops.size());
  for (const Loop& loop : kLoops) names.push_back(loop.name);
  return names;
}

std::optional<Workload> ddl_loop(std::string_view name, double version) {
  // 12 dropped the hidden oid columns, and 14 began to insert several catalog rows at once.
  const auto era =
      static_cast<std::size_t>(version >= 12) + static_cast<std::size_t>(version >= 14);
  for (const Loop& loop : kLoops) {
    if (loop.name != name) continue;
    const LoopCounts& counts = loop.by_era[era];
    const double changes = counts.inserts_and_deletes + counts.updates;
    const QueryGroup statement{.text_bytes = loop.text_bytes,
                               .command = Command::kUtility,
                               .has_constants = false,
                               .rows_written = changes / loop.statements};
    return Workload{.groups = std::vector(loop.statements, statement),
                    .script_length = loop.statements,
                    .commits_each_statement = true,
                    .writes = {.records = counts.records,
                               .bytes = counts.bytes,
                               .catalog_inserts_and_deletes = counts.inserts_and_deletes,
                               .catalog_updates = counts.updates,
                               .invalidations = counts.invalidations,
                               .invalidating_commands = loop.invalidating_commands}};
  }
  return std::nullopt;
}

}  // namespace pgstatsim
