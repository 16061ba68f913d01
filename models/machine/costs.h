#pragma once

#include <span>
#include <string_view>

namespace pgstatsim {

/// What things cost on one machine. `cost_declarations()` gives each one's unit and meaning.
struct Costs {
  // A statement's own work.
  double client_ns = 0;
  double socket_ns = 0;
  double extended_protocol_ns = 0;
  double parse_ns = 0;
  double plan_ns = 0;
  double execute_ns = 0;
  double write_ns = 0;
  double commit_ns = 0;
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
  double cache_refill_ns = 0;

  // Locks.
  double lock_acquire_transfers = 0;
  double wait_list_transfers = 0;
  double waiter_transfers = 0;
  double spinner_transfers = 0;
  double racing_spinners = 0;

  // pg_stat_statements.
  double jumble_ns = 0;
  double instrument_ns = 0;
  double cold_hook_slowdown = 0;
  double lookup_ns = 0;
  double page_walk_ns = 0;
  double count_ns = 0;
  double counter_transfers = 0;
  double normalize_ns = 0;
  double normalize_ns_per_byte = 0;
  double insert_ns = 0;
  double insert_transfers = 0;
  double file_open_ns = 0;
  double file_open_transfers = 0;
  double file_write_ns = 0;
  double file_write_ns_per_byte = 0;
  double file_write_transfers = 0;
  double file_page_transfers = 0;
  double cold_miss_slowdown = 0;
  double warm_statements = 0;
  double eviction_scan_ns = 0;
  double eviction_compare_ns = 0;
  double eviction_transfers = 0;
  double compaction_ns = 0;
  double compaction_entry_ns = 0;
  double compaction_ns_per_byte = 0;
  double scrape_start_ns = 0;
  double scrape_row_ns = 0;
  double scrape_load_ns_per_byte = 0;
  double scrape_text_ns_per_byte = 0;
  double spill_write_ns_per_byte = 0;
  double spill_read_ns_per_byte = 0;
  double explain_ns_per_byte = 0;
  double udp_send_ns = 0;
  double udp_receive_ns = 0;
  double udp_transfers = 0;
  double wal_record_ns = 0;
  double copy_row_ns = 0;
};

struct CostDeclaration {
  std::string_view name;
  double Costs::* member;
  std::string_view unit;
  std::string_view meaning;
  bool is_cpu_time = false;  ///< A slower processor stretches it.
  double max = 0;
};

std::span<const CostDeclaration> cost_declarations();

/// Throws InputError for an unknown name.
const CostDeclaration& find_cost(std::string_view name);

}  // namespace pgstatsim
