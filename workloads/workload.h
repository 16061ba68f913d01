#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "workloads/execution.h"
#include "workloads/family.h"
#include "workloads/shape.h"

namespace pgstatsim {

/// So many keys that none is ever drawn twice while it matters.
inline constexpr std::uint64_t kEndlessKeys = std::uint64_t{1} << 40U;

enum class Command : std::uint8_t { kSelect, kWrite, kUtility, kTransactionControl, kCopyData };

/// In the order of Command.
inline constexpr std::array<std::string_view, 5> kCommandNames{"select", "write", "utility",
                                                               "transaction_control", "copy_data"};

constexpr bool is_utility(Command command) {
  return command == Command::kUtility || command == Command::kTransactionControl;
}

/// How much of a measured execution time was spent waiting, for the disk, a lock or a sleep.
struct WaitShares {
  double least = 0;
  double likely = 0;
  double most = 0;

  /// Makes it the mean of itself and `other`, which counts for `share` of the time.
  void blend(const WaitShares& other, double share) {
    least = std::lerp(least, other.least, share);
    likely = std::lerp(likely, other.likely, share);
    most = std::lerp(most, other.most, share);
  }
};

/// Queries that are alike but for their key: equally frequent, equally long, equally costly.
struct QueryGroup {
  std::uint64_t keys = 1;
  double calls_per_transaction = 1;  ///< Of all its keys together.
  std::uint32_t text_bytes = 100;
  Command command = Command::kSelect;
  bool has_constants = true;
  std::uint8_t noted_from_version = 16;  ///< Of a utility: when its constants came to be noted.
  bool is_ad_hoc = false;      ///< Outside the recurring set, so no client has it prepared.
  bool is_prepared = false;    ///< By PREPARE in SQL, whatever the protocol.
  bool is_nested = false;      ///< Run from inside another statement, with a cached plan.
  bool is_per_client = false;  ///< Client i always sends key i.
  Shape shape = {};
  std::optional<double> execute_ns = std::nullopt;  ///< Where the view has timed it, waits and all.
  std::optional<double> plan_ns = std::nullopt;     ///< The same, averaged over all calls.
  WaitShares wait_shares = {};                      ///< Of `execute_ns`.
  double added_wait_ns = 0;                         ///< Besides that.
  double rows_written = 1;  ///< By a write, a utility or a piece of COPY data.
  Family family = Family::kOtherQueries;
  Execution execution = {};

  bool is_utility() const { return pgstatsim::is_utility(command); }
  bool has_plan() const { return command == Command::kSelect || command == Command::kWrite; }
  double timed_cpu_ns() const { return execute_ns.value_or(0) * (1 - wait_shares.likely); }
  double wait_ns() const { return (execute_ns.value_or(0) * wait_shares.likely) + added_wait_ns; }
};

/// What a transaction puts into the WAL at wal_level replica. All is zero where that is unknown.
struct Writes {
  double records = 0;
  double bytes = 0;
  double catalog_inserts_and_deletes = 0;
  double catalog_updates = 0;
  double invalidations = 0;
  double invalidating_commands = 0;
  double omitted_row_bytes = 0;  ///< The unchanged parts of updated rows.
};

/// What clients send.
struct Workload {
  std::vector<QueryGroup> groups;

  /// Zero: a transaction is one statement, drawn from the groups that are not nested.
  /// Otherwise it runs the first `script_length` groups in order, and each of its statements may
  /// be replaced by one from the remaining groups that are not nested.
  std::uint32_t script_length = 0;

  bool commits_each_statement = false;
  Writes writes = {};

  /// That step of the script locks one of so many rows until the commit.
  std::uint64_t locked_rows = 0;
  std::uint32_t locking_step = 0;

  /// For a bulk load, whose "transactions" are pieces of data: how many each client sends.
  double pieces_to_load = 0;

  bool is_bulk_load() const { return pieces_to_load > 0; }
  double commits() const {
    if (is_bulk_load()) return 0;
    return commits_each_statement ? statements_per_transaction() : 1;
  }
  /// A backend receives a statement and sends its result. A piece of a bulk load has no result.
  double socket_operations_per_statement() const { return is_bulk_load() ? 1 : 2; }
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
