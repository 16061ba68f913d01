#include "models/machine/costs.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "base/wording.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim {
namespace {

constexpr Cost other(std::string_view name, double Costs::* member, std::string_view unit,
                     std::string_view meaning, double max = kLargestCost) {
  return {.name = name, .unit = unit, .meaning = meaning, .max = max, .member = member};
}

constexpr Cost cpu_time(std::string_view name, double Costs::* member, std::string_view unit,
                        std::string_view meaning) {
  Cost cost = other(name, member, unit, meaning);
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
    cpu_time("parse_ns", &Costs::parse_ns, "ns",
             "Parsing and analysing a select of four columns by primary key, which has 13 nodes."),
    cpu_time("plan_ns", &Costs::plan_ns, "ns", "Planning it, or each table of a larger query."),
    cpu_time("execute_ns", &Costs::execute_ns, "ns", "Executing it on cached data."),
    cpu_time("parse_ns_per_node", &Costs::parse_ns_per_node, "ns/node",
             "Parsing and analysing each further node of a parse tree."),
    cpu_time("plan_ns_per_node", &Costs::plan_ns_per_node, "ns/node", "Planning it."),
    cpu_time("execute_ns_per_node", &Costs::execute_ns_per_node, "ns/node",
             "Evaluating it, and sending its value."),
    cpu_time("execute_ns_per_row", &Costs::execute_ns_per_row, "ns/row",
             "Fetching a row and handing it to the plan's next node."),
    cpu_time("join_step_ns", &Costs::join_step_ns, "ns",
             "Weighing the ways to join two sets of tables."),
    other("warm_work_share", &Costs::warm_work_share, "share",
          "What is left of a statement's own work when it comes straight behind another.", 1),
    other("warm_hook_share", &Costs::warm_hook_share, "share",
          "What is then left of the time of the hooks and of the query id.", 1),
    cpu_time("write_ns", &Costs::write_ns, "ns", "The extra work of changing a row."),
    cpu_time("commit_ns", &Costs::commit_ns, "ns", "Committing a write, without a flush to disk."),
    cpu_time("copy_row_ns", &Costs::copy_row_ns, "ns",
             "Making, sending and storing a row of pgbench -i."),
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
          "The time added to own work when other backends have emptied L2.", kLargestSlowdown),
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
    other("wake_transfers", &Costs::wake_transfers, "line transfers",
          "Moves of the kernel's data about the sleeper and its run queue that this takes too."),
    other("cache_refill_ns", &Costs::cache_refill_ns, "ns",
          "Refilling the caches after a sleep, if other backends have emptied them."),
    other("cross_socket_wake_ns", &Costs::cross_socket_wake_ns, "ns",
          "What a wake-up takes longer from another socket, where the kernel hands it over by an "
          "interrupt."),
    other("interruptions_per_s", &Costs::interruptions_per_s, "a second",
          "How often the kernel or the hypervisor stops a busy vCPU, mostly for a timer.", 1e5),
    other("interruption_ns", &Costs::interruption_ns, "ns", "The mean length of such a stop."),
    other("lock_acquire_transfers", &Costs::lock_acquire_transfers, "line transfers",
          "Moves of an LWLock's word for one read and compare-and-swap."),
    other("wait_list_transfers", &Costs::wait_list_transfers, "line transfers",
          "Moves to join an LWLock's wait list."),
    other("waiter_transfers", &Costs::waiter_transfers, "line transfers",
          "Moves for each waiter that a releaser passes in the wait list."),
    other("spinner_transfers", &Costs::spinner_transfers, "line transfers",
          "Moves of a spinlock's line that each cache with spinners adds to a hand-over."),
    other("try_wait_share", &Costs::try_wait_share, "share",
          "Of the time of those moves, what each try of a spinner waits for its own copy.", 1),
    other("hand_over_drift", &Costs::hand_over_drift, "share",
          "How much a hand-over's time varies over minutes, as backends move and the host's load "
          "changes.",
          1),
    cpu_time("file_open_ns", &Costs::file_open_ns, "ns", "Opening and closing a file."),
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
    other("file_hand_overs", &Costs::file_hand_overs, "hand-overs",
          "How often in a writer's turn the waiting writers fight for a line, as at a spinlock."),
    cpu_time("udp_send_ns", &Costs::udp_send_ns, "ns",
             "Sending a datagram on loopback, without waking anybody."),
    cpu_time("udp_receive_ns", &Costs::udp_receive_ns, "ns", "Receiving it."),
    other("udp_transfers", &Costs::udp_transfers, "line transfers",
          "Moves of the socket's queue that a sender's turn takes."),
};
static_assert(offsetof(Costs, of_features) == kDeclarations.size() * sizeof(double),
              "a cost is not declared");

}  // namespace

double Costs::operator[](const Cost& cost) const {
  if (cost.member != nullptr) return this->*cost.member;
  const auto found = std::ranges::find(of_features, &cost, &std::pair<const Cost*, double>::first);
  return found == of_features.end() ? cost.prior.value : found->second;
}

double& Costs::operator[](const Cost& cost) {
  if (cost.member != nullptr) return this->*cost.member;
  const auto found = std::ranges::find(of_features, &cost, &std::pair<const Cost*, double>::first);
  return (found == of_features.end() ? of_features.emplace_back(&cost, cost.prior.value) : *found)
      .second;
}

CostList machine_costs() {
  CostList costs;
  for (const Cost& cost : kDeclarations) costs.push_back(&cost);
  return costs;
}

const Cost& find_cost(const CostList& known, std::string_view name) {
  const auto found = std::ranges::find(known, name, &Cost::name);
  if (found != known.end()) return **found;
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const Cost* cost : known) names.emplace_back(cost->name);
  throw InputError("unknown cost " + quote(name) + "; did you mean " + nearest_name(name, names) +
                   "?");
}

}  // namespace pgstatsim
