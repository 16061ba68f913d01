#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace pgstatsim {

struct Cost;

inline constexpr double kLargestCost = 1e8;
inline constexpr double kLargestSlowdown = 10;

/// What things cost on one machine. The members belong to no feature, and `machine_costs()` gives
/// each one's unit and meaning. A feature declares its own, and finds them by `costs[kItsCost]`.
struct Costs {
  // A statement's own work.
  double client_ns = 0;
  double socket_ns = 0;
  double extended_protocol_ns = 0;
  double parse_ns = 0;
  double plan_ns = 0;
  double execute_ns = 0;
  double parse_ns_per_node = 0;
  double plan_ns_per_node = 0;
  double execute_ns_per_node = 0;
  double execute_ns_per_row = 0;
  double join_step_ns = 0;
  double warm_work_share = 0;
  double warm_hook_share = 0;
  double write_ns = 0;
  double commit_ns = 0;
  double copy_row_ns = 0;
  double scan_ns_per_byte = 0;
  double data_lines = 0;
  double transfers_per_busy_vcpu = 0;
  double network_round_trip_ns = 0;

  // Processor and memory.
  double sibling_transfer_ns = 0;
  double complex_transfer_ns = 0;
  double socket_transfer_ns = 0;
  double cross_socket_transfer_ns = 0;
  double l3_latency_ns = 0;
  double memory_latency_ns = 0;
  double atomic_ns = 0;
  double pause_ns = 0;
  double clock_read_ns = 0;
  double smt_slowdown = 0;
  double cold_backend_slowdown = 0;
  double backend_footprint_bytes = 0;

  // The scheduler.
  double context_switch_ns = 0;
  double idle_wake_ns = 0;
  double deep_idle_wake_ns = 0;
  double deep_idle_after_ns = 0;
  double time_slice_ns = 0;
  double wake_preemption_chance = 0;
  double lock_wake_preemption_chance = 0;
  double sleep_ns = 0;
  double wake_post_ns = 0;
  double idle_kick_ns = 0;
  double wake_transfers = 0;
  double cache_refill_ns = 0;
  double cross_socket_wake_ns = 0;
  double interruptions_per_s = 0;
  double interruption_ns = 0;

  // Locks.
  double lock_acquire_transfers = 0;
  double wait_list_transfers = 0;
  double waiter_transfers = 0;
  double spinner_transfers = 0;
  double try_wait_share = 0;
  double hand_over_drift = 0;

  // Files and sockets.
  double file_open_ns = 0;
  double file_open_transfers = 0;
  double file_write_ns = 0;
  double file_write_ns_per_byte = 0;
  double file_write_transfers = 0;
  double file_page_transfers = 0;
  double file_hand_overs = 0;
  double udp_send_ns = 0;
  double udp_receive_ns = 0;
  double udp_transfers = 0;

  std::vector<std::pair<const Cost*, double>> of_features = {};

  /// What a waker pays for an idle vCPU, where a line takes `transfer_ns` to move.
  double kick_ns(double transfer_ns) const { return idle_kick_ns + (wake_transfers * transfer_ns); }

  /// What one who slept on a lock pays before it can try again.
  double resume_ns(double crowded_share, double other_socket_share) const {
    return (crowded_share * cache_refill_ns) + (other_socket_share * cross_socket_wake_ns);
  }

  /// A feature's cost that was never set has its prior. O(costs of features).
  double operator[](const Cost& cost) const;
  double& operator[](const Cost& cost);
};

/// The one declaration of a cost.
struct Cost {
  /// What it is believed to be on the reference machine, before any fit.
  struct Prior {
    double value = 0;
    std::string_view source = "estimate";
  };

  std::string_view name;
  std::string_view unit;
  std::string_view meaning;
  bool is_cpu_time = false;  ///< A slower processor stretches it.
  double max = kLargestCost;
  Prior prior = {};                  ///< Of a feature's cost. The others are in every profile.
  double Costs::* member = nullptr;  ///< Of those others.
};

/// A feature's cost that a slower processor stretches.
constexpr Cost cpu_cost(std::string_view name, std::string_view unit, std::string_view meaning,
                        Cost::Prior prior) {
  return {.name = name, .unit = unit, .meaning = meaning, .is_cpu_time = true, .prior = prior};
}

constexpr Cost other_cost(std::string_view name, std::string_view unit, std::string_view meaning,
                          Cost::Prior prior, double max = kLargestCost) {
  return {.name = name, .unit = unit, .meaning = meaning, .max = max, .prior = prior};
}

using CostList = std::vector<const Cost*>;

/// The declarations of the members of Costs.
CostList machine_costs();

/// Throws InputError for an unknown name.
const Cost& find_cost(const CostList& known, std::string_view name);

}  // namespace pgstatsim
