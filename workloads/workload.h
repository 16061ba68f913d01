#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "workloads/family.h"

namespace pgstatsim {

/// So many keys that none is ever drawn twice while it matters.
inline constexpr std::uint64_t kEndlessKeys = std::uint64_t{1} << 40U;

enum class Command : std::uint8_t { kSelect, kWrite, kUtility, kTransactionControl };

/// Queries that are alike but for their key: equally frequent, equally long, equally costly.
struct QueryGroup {
  std::uint64_t keys = 1;
  double calls_per_transaction = 1;  ///< Of all its keys together.
  std::uint32_t text_bytes = 100;
  Command command = Command::kSelect;
  bool has_constants = true;
  bool is_ad_hoc = false;      ///< Outside the recurring set, so no client has it prepared.
  bool is_nested = false;      ///< Run from inside another statement, with a cached plan.
  bool is_per_client = false;  ///< Client i always sends key i.
  double tree_size = 1;        ///< Its parse tree, relative to that of pgbench's select.
  std::optional<double> execute_ns = std::nullopt;  ///< Where measured; else the profile's.
  Family family = Family::kOtherQueries;

  bool is_utility() const {
    return command == Command::kUtility || command == Command::kTransactionControl;
  }
};

/// What clients send.
struct Workload {
  std::vector<QueryGroup> groups;

  /// Zero: a transaction is one statement, drawn from the groups that are not nested.
  /// Otherwise it runs the first `script_length` groups in order, and each of its statements may
  /// be replaced by one from the remaining groups that are not nested.
  std::uint32_t script_length = 0;

  std::uint32_t statements_per_transaction() const {
    return script_length == 0 ? 1 : script_length;
  }
};

struct Statement {
  std::uint32_t group = 0;
  std::uint64_t key = 0;  ///< Unique over all groups: stands for user, database and query id.
};

constexpr Statement make_statement(std::uint32_t group, std::uint64_t index_in_group) {
  return {.group = group, .key = (group * kEndlessKeys) + index_in_group};
}

constexpr std::uint32_t group_of(std::uint64_t key) {
  return static_cast<std::uint32_t>(key / kEndlessKeys);
}

}  // namespace pgstatsim
