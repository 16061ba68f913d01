#include "models/machine/costs.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/interrupt.h"
#include "base/wording.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {
namespace {

constexpr CostDeclaration other(std::string_view name, double Costs::* member,
                                std::string_view unit, std::string_view meaning, double max = 1e8) {
  return {.name = name, .member = member, .unit = unit, .meaning = meaning, .max = max};
}

constexpr CostDeclaration cpu_time(std::string_view name, double Costs::* member,
                                   std::string_view unit, std::string_view meaning) {
  CostDeclaration cost = other(name, member, unit, meaning);
  cost.is_cpu_time = true;
  return cost;
}

constexpr std::array kDeclarations{
    cpu_time("client_ns", &Costs::client_ns, "ns",
             "The client's work to send a statement and read its result."),
    cpu_time("socket_ns", &Costs::socket_ns, "ns",
             "The backend's work to receive a statement and send its result."),
    cpu_time("extended_protocol_ns", &Costs::extended_protocol_ns, "ns",
             "The extra work of a Parse message and its unnamed statement."),
    cpu_time("parse_ns", &Costs::parse_ns, "ns", "Parsing and analysing a select by primary key."),
    cpu_time("plan_ns", &Costs::plan_ns, "ns", "Planning it."),
    cpu_time("execute_ns", &Costs::execute_ns, "ns", "Executing it on cached data."),
    cpu_time("write_ns", &Costs::write_ns, "ns", "The extra work of changing a row."),
    cpu_time("commit_ns", &Costs::commit_ns, "ns", "Committing a write, without a flush to disk."),
    cpu_time("scan_ns_per_byte", &Costs::scan_ns_per_byte, "ns/byte",
             "Sending and lexing a statement's text."),
    other("data_lines", &Costs::data_lines, "cache lines",
          "Lines of table and index data that a statement reads."),
    other("transfers_per_busy_vcpu", &Costs::transfers_per_busy_vcpu, "line transfers",
          "Contention outside statistics: what each other busy vCPU adds to a statement."),
    other("network_round_trip_ns", &Costs::network_round_trip_ns, "ns",
          "From a result to the next statement of a remote client."),
    other("sibling_transfer_ns", &Costs::sibling_transfer_ns, "ns",
          "Moving a cache line between the threads of a core."),
    other("complex_transfer_ns", &Costs::complex_transfer_ns, "ns",
          "Moving it between cores that share an L3 cache."),
    other("socket_transfer_ns", &Costs::socket_transfer_ns, "ns",
          "Moving it between core complexes of one socket."),
    other("cross_socket_transfer_ns", &Costs::cross_socket_transfer_ns, "ns",
          "Moving it between sockets."),
    other("l3_latency_ns", &Costs::l3_latency_ns, "ns", "A load that misses L2 and hits L3."),
    other("memory_latency_ns", &Costs::memory_latency_ns, "ns", "A load that misses L3."),
    cpu_time("atomic_ns", &Costs::atomic_ns, "ns",
             "An atomic operation on a line that the core owns."),
    other("pause_ns", &Costs::pause_ns, "ns", "One turn of a spinlock's waiting loop."),
    cpu_time("clock_read_ns", &Costs::clock_read_ns, "ns", "One read of the clock."),
    other("smt_slowdown", &Costs::smt_slowdown, "share",
          "The time added to work while the core's other thread is busy.", 3),
    other("cold_backend_slowdown", &Costs::cold_backend_slowdown, "share",
          "The time added to own work when other backends have emptied L2.", 10),
    other("backend_footprint_bytes", &Costs::backend_footprint_bytes, "bytes",
          "The private memory that a backend touches for a statement."),
    cpu_time("context_switch_ns", &Costs::context_switch_ns, "ns",
             "Switching a vCPU to another process."),
    other("idle_wake_ns", &Costs::idle_wake_ns, "ns",
          "Until a vCPU that had gone idle runs a woken process."),
    other("deep_idle_wake_ns", &Costs::deep_idle_wake_ns, "ns",
          "What that takes more after a very long idle time, from deep sleep states."),
    other("deep_idle_after_ns", &Costs::deep_idle_after_ns, "ns",
          "The idle time at which it takes half of that."),
    other("time_slice_ns", &Costs::time_slice_ns, "ns",
          "How long a process runs before it gives way to a waiting one."),
    other("wake_preemption_chance", &Costs::wake_preemption_chance, "probability",
          "That a client's message interrupts another backend in mid-statement.", 1),
    other("lock_wake_preemption_chance", &Costs::lock_wake_preemption_chance, "probability",
          "That a process woken from a lock displaces a running one, perhaps its waker.", 1),
    cpu_time("sleep_ns", &Costs::sleep_ns, "ns", "The system call that puts a process to sleep."),
    cpu_time("wake_post_ns", &Costs::wake_post_ns, "ns", "The system call that wakes a process."),
    other("idle_kick_ns", &Costs::idle_kick_ns, "ns",
          "What the waker pays on top to interrupt an idle vCPU."),
    other("cache_refill_ns", &Costs::cache_refill_ns, "ns",
          "Refilling the caches after a sleep, if other backends have emptied them."),
    other("lock_acquire_transfers", &Costs::lock_acquire_transfers, "line transfers",
          "Moves of an LWLock's word for one read and compare-and-swap."),
    other("wait_list_transfers", &Costs::wait_list_transfers, "line transfers",
          "Moves to join an LWLock's wait list."),
    other("waiter_transfers", &Costs::waiter_transfers, "line transfers",
          "Moves for each waiter that a releaser passes in the wait list."),
    other("spinner_transfers", &Costs::spinner_transfers, "line transfers",
          "Moves of a spinlock's line that each spinner adds to a hand-over."),
    other("racing_spinners", &Costs::racing_spinners, "spinners",
          "The most that race for a released spinlock; the others only read it."),
    cpu_time("jumble_ns", &Costs::jumble_ns, "ns",
             "Computing the query id of a select by primary key."),
    cpu_time("instrument_ns", &Costs::instrument_ns, "ns",
             "The executor hooks' bookkeeping, without clock reads, with version 18's counters."),
    other("cold_hook_slowdown", &Costs::cold_hook_slowdown, "share",
          "The time added to that when parsing and planning have pushed its code out of the core.",
          10),
    cpu_time("lookup_ns", &Costs::lookup_ns, "ns", "Building, hashing and finding a key."),
    other("page_walk_ns", &Costs::page_walk_ns, "ns",
          "Translating the table's addresses anew, after other backends have had the vCPU."),
    cpu_time("count_ns", &Costs::count_ns, "ns",
             "Updating version 18's counters under the entry's spinlock."),
    other("counter_transfers", &Costs::counter_transfers, "line transfers",
          "Moves, one after another, that bring those counters to a core."),
    cpu_time("normalize_ns", &Costs::normalize_ns, "ns", "Replacing a short text's constants."),
    cpu_time("normalize_ns_per_byte", &Costs::normalize_ns_per_byte, "ns/byte",
             "Lexing and copying the text for that."),
    cpu_time("insert_ns", &Costs::insert_ns, "ns", "Making an entry under the exclusive lock."),
    other("insert_transfers", &Costs::insert_transfers, "line transfers",
          "Moves that bring the table's header, bucket and free element to a core."),
    cpu_time("file_open_ns", &Costs::file_open_ns, "ns", "Opening and closing the text file."),
    other("file_open_transfers", &Costs::file_open_transfers, "line transfers",
          "Moves of the kernel's data about the file that opening takes."),
    cpu_time("file_write_ns", &Costs::file_write_ns, "ns",
             "One write call. Writers of a file take turns."),
    cpu_time("file_write_ns_per_byte", &Costs::file_write_ns_per_byte, "ns/byte",
             "Appending to the page cache."),
    other("file_write_transfers", &Costs::file_write_transfers, "line transfers",
          "Moves of the kernel's data about the file that a writer's turn takes."),
    other("file_page_transfers", &Costs::file_page_transfers, "line transfers",
          "The same for each 4 kB page that the file grows by."),
    other("cold_miss_slowdown", &Costs::cold_miss_slowdown, "share",
          "The time added to a miss when its code has left the caches.", 10),
    other("warm_statements", &Costs::warm_statements, "statements",
          "How many statements it takes to push that code out."),
    cpu_time("eviction_scan_ns", &Costs::eviction_scan_ns, "ns",
             "Visiting and decaying one entry, with its share of the removals."),
    cpu_time("eviction_compare_ns", &Costs::eviction_compare_ns, "ns",
             "One comparison of the sort."),
    other("eviction_transfers", &Costs::eviction_transfers, "line transfers",
          "Moves that bring an entry which another core used to the evicting one."),
    cpu_time("compaction_ns", &Costs::compaction_ns, "ns",
             "Opening, truncating and closing the text file to compact it."),
    cpu_time("compaction_entry_ns", &Costs::compaction_entry_ns, "ns",
             "Rewriting one entry's text, besides its bytes."),
    cpu_time("compaction_ns_per_byte", &Costs::compaction_ns_per_byte, "ns/byte",
             "Reading or rewriting a byte."),
    cpu_time("scrape_start_ns", &Costs::scrape_start_ns, "ns",
             "Parsing, planning and answering a read of the view."),
    cpu_time("scrape_row_ns", &Costs::scrape_row_ns, "ns", "Copying an entry into a row of it."),
    cpu_time("scrape_load_ns_per_byte", &Costs::scrape_load_ns_per_byte, "ns/byte",
             "Loading the text file into fresh memory."),
    cpu_time("scrape_text_ns_per_byte", &Costs::scrape_text_ns_per_byte, "ns/byte",
             "Checking a text and copying it into its row."),
    cpu_time("spill_write_ns_per_byte", &Costs::spill_write_ns_per_byte, "ns/byte",
             "Writing rows beyond work_mem to a temporary file."),
    cpu_time("spill_read_ns_per_byte", &Costs::spill_read_ns_per_byte, "ns/byte",
             "Reading them back, and removing the file."),
    cpu_time("explain_ns_per_byte", &Costs::explain_ns_per_byte, "ns/byte",
             "Producing the text of a plan."),
    cpu_time("udp_send_ns", &Costs::udp_send_ns, "ns",
             "Sending a datagram on loopback, without waking anybody."),
    cpu_time("udp_receive_ns", &Costs::udp_receive_ns, "ns", "Receiving it."),
    other("udp_transfers", &Costs::udp_transfers, "line transfers",
          "Moves of the socket's queue that a sender's turn takes."),
    cpu_time("wal_record_ns", &Costs::wal_record_ns, "ns",
             "Assembling and inserting a small WAL record."),
    cpu_time("copy_row_ns", &Costs::copy_row_ns, "ns",
             "Making, sending and storing a row of pgbench -i."),
};
static_assert(sizeof(Costs) == kDeclarations.size() * sizeof(double), "a cost is not declared");

}  // namespace

std::span<const CostDeclaration> cost_declarations() { return kDeclarations; }

const CostDeclaration& find_cost(std::string_view name) {
  const auto* const found = std::ranges::find(kDeclarations, name, &CostDeclaration::name);
  if (found != kDeclarations.end()) return *found;
  std::vector<std::string> names;
  names.reserve(kDeclarations.size());
  for (const CostDeclaration& cost : kDeclarations) names.emplace_back(cost.name);
  throw InputError("unknown cost " + quote(name) + "; did you mean " + nearest_name(name, names) +
                   "?");
}

}  // namespace pgstatsim
