#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "models/machine/caches.h"
#include "models/postgres/two_states.h"
#include "models/postgres/versions.h"
#include "workloads/guess.h"
#include "workloads/workload.h"

namespace pgstatsim {

enum class Protocol : std::uint8_t { kSimple, kExtended, kPrepared };

/// A server and its clients, without features: a scenario with every default filled in.
struct Setup {
  Machine machine;
  sim::Topology topology;
  int clients = 1;
  bool clients_are_remote = false;
  double timed_cpu_factor = 1;  ///< For the times of an export that another machine has made.
  VersionRules rules;
  Protocol protocol = Protocol::kSimple;
  int pipeline = 1;  ///< The statements of one round trip.
  Workload workload;
  double data_bytes = 0;
  /// Of a statement, however long its entry's text is.
  double most_sent_bytes = std::numeric_limits<double>::infinity();
  std::optional<int> export_max;  ///< Of the server that an exported workload came from.
  bool starts_empty = false;      ///< Else features start in their steady state.
  std::uint64_t seed = 0;
  std::vector<std::string> warnings;
  std::string unknown;  ///< What the inputs do not show and matters most, to follow "because".
  bool evictions_are_unknown = false;
  std::pair<const Doubt*, Guess> varied_doubt = {};  ///< The others are at their likeliest.

  Guess guess_for(const Doubt& doubt) const {
    return varied_doubt.first == &doubt ? varied_doubt.second : Guess::kLikeliest;
  }

  int busy_vcpus() const { return std::min(clients, topology.vcpus); }

  Caches caches() const {
    return {
        .machine = machine, .topology = topology, .backends = clients, .data_bytes = data_bytes};
  }

  /// Whether each statement of `group` is parsed, rather than run from a prepared one.
  bool parses(const QueryGroup& group) const {
    return !group.is_nested && !group.is_prepared && group.command != Command::kCopyData &&
           (protocol != Protocol::kPrepared || group.is_ad_hoc);
  }
  bool plans(const QueryGroup& group) const { return parses(group) && !group.is_utility(); }

  /// The share of a group's statements that come straight behind another, and find warm caches.
  double warm_share(const QueryGroup& group) const {
    return group.is_nested ? 1 : 1 - round_trips_per_statement();
  }
  double round_trips_per_statement() const { return 1.0 / pipeline; }

  double calls_per_statement(const QueryGroup& group) const {
    return group.calls_per_transaction / workload.statements_per_transaction();
  }
};

/// How hard the clients drive a server.
struct Drive {
  double work_scale = 1;
  std::optional<double> rate_tps = std::nullopt;  ///< Else each sends as soon as it has an answer.
  std::optional<std::uint64_t> statement_limit = std::nullopt;
  double feature_work_ns = 0;  ///< Roughly, for a statement. It only sets the finest time slice.
  TwoStates states = {};       ///< At full load, for the simulator.
};

}  // namespace pgstatsim
