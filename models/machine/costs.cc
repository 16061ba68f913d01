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
    cpu_time("plan_ns", &Costs::plan_ns, "ns",
             "Planning a select by primary key, or each table of a larger query."),
    cpu_time("execute_ns", &Costs::execute_ns, "ns",
             "Executing a select by primary key on cached data."),
    cpu_time("parse_ns_per_node", &Costs::parse_ns_per_node, "ns/node",
             "Parsing and analysing each further node of a parse tree."),
    cpu_time("plan_ns_per_node", &Costs::plan_ns_per_node, "ns/node",
             "Planning each further node of a parse tree."),
    cpu_time("execute_ns_per_node", &Costs::execute_ns_per_node, "ns/node",
             "Evaluating each further node of a parse tree, and sending its value."),
    cpu_time("execute_ns_per_row", &Costs::execute_ns_per_row, "ns/row",
             "Fetching a row and handing it to the plan's next node."),
    cpu_time("join_step_ns", &Costs::join_step_ns, "ns",
             "The planner's work to weigh the ways of joining two sets of tables."),
    other("warm_work_share", &Costs::warm_work_share, "share",
          "The share of its usual time that a statement takes when it follows another without a "
          "round trip, so that the CPU caches are warm.",
          1),
    other("warm_hook_share", &Costs::warm_hook_share, "share",
          "The share of their usual time that the hooks and the query id take when the CPU caches "
          "are warm.",
          1),
    cpu_time("write_ns", &Costs::write_ns, "ns", "The extra work of changing a row."),
    cpu_time("commit_ns", &Costs::commit_ns, "ns", "Committing a write, without a flush to disk."),
    cpu_time("copy_row_ns", &Costs::copy_row_ns, "ns",
             "Making, sending and storing a row of pgbench -i."),
    cpu_time("scan_ns_per_byte", &Costs::scan_ns_per_byte, "ns/byte",
             "Sending and lexing a statement's text."),
    other("data_lines", &Costs::data_lines, "cache lines",
          "How many cache lines of table and index data a statement reads."),
    other("transfers_per_busy_vcpu", &Costs::transfers_per_busy_vcpu, "line transfers",
          "The moves of cache lines that each other busy vCPU adds to a statement, even without "
          "statistics."),
    other("network_round_trip_ns", &Costs::network_round_trip_ns, "ns",
          "The time from sending a result until the next statement of a remote client arrives."),
    other("sibling_transfer_ns", &Costs::sibling_transfer_ns, "ns",
          "Moving a cache line between the threads of a core."),
    other("complex_transfer_ns", &Costs::complex_transfer_ns, "ns",
          "Moving a cache line between cores that share an L3 cache."),
    other("socket_transfer_ns", &Costs::socket_transfer_ns, "ns",
          "Moving a cache line between cores of one socket that have different L3 caches."),
    other("cross_socket_transfer_ns", &Costs::cross_socket_transfer_ns, "ns",
          "Moving a cache line between sockets."),
    other("l3_latency_ns", &Costs::l3_latency_ns, "ns", "A load that misses L2 and hits L3."),
    other("memory_latency_ns", &Costs::memory_latency_ns, "ns", "A load that misses L3."),
    cpu_time("atomic_ns", &Costs::atomic_ns, "ns",
             "An atomic operation on a cache line that the core already owns."),
    other("pause_ns", &Costs::pause_ns, "ns", "One turn of a spinlock's waiting loop."),
    cpu_time("clock_read_ns", &Costs::clock_read_ns, "ns", "One read of the clock."),
    other("smt_slowdown", &Costs::smt_slowdown, "share",
          "The time added to work while the core's other thread is busy.", 3),
    other("cold_backend_slowdown", &Costs::cold_backend_slowdown, "share",
          "The time added to a statement when other backends have pushed its memory out of the L2 "
          "cache.",
          kLargestSlowdown),
    other("backend_footprint_bytes", &Costs::backend_footprint_bytes, "bytes",
          "The private memory that a backend touches for a statement."),
    cpu_time("context_switch_ns", &Costs::context_switch_ns, "ns",
             "Switching a vCPU to another process."),
    other("idle_wake_ns", &Costs::idle_wake_ns, "ns",
          "The time until a vCPU that had gone idle runs a woken process."),
    other("deep_idle_wake_ns", &Costs::deep_idle_wake_ns, "ns",
          "How much longer a vCPU takes to wake from a deep sleep state, after a very long idle "
          "time."),
    other("deep_idle_after_ns", &Costs::deep_idle_after_ns, "ns",
          "The idle time after which waking takes half of `deep_idle_wake_ns` longer."),
    other("time_slice_ns", &Costs::time_slice_ns, "ns",
          "How long a process runs before it gives way to a waiting one."),
    other("wake_preemption_chance", &Costs::wake_preemption_chance, "probability",
          "The chance that a client's message makes the kernel preempt another backend in "
          "mid-statement.",
          1),
    other("lock_wake_preemption_chance", &Costs::lock_wake_preemption_chance, "probability",
          "The chance that a process which is woken from a lock preempts a running one, perhaps "
          "the one that woke it.",
          1),
    cpu_time("sleep_ns", &Costs::sleep_ns, "ns", "The system call that puts a process to sleep."),
    cpu_time("wake_post_ns", &Costs::wake_post_ns, "ns", "The system call that wakes a process."),
    other(
        "idle_kick_ns", &Costs::idle_kick_ns, "ns",
        "The further time that waking a process takes if an idle vCPU must be interrupted for it."),
    other("wake_transfers", &Costs::wake_transfers, "line transfers",
          "The moves of cache lines that waking a process on an idle vCPU takes, for the kernel's "
          "data about it and its run queue."),
    other("cache_refill_ns", &Costs::cache_refill_ns, "ns",
          "Refilling the caches after a sleep, if other backends have emptied them."),
    other("cross_socket_wake_ns", &Costs::cross_socket_wake_ns, "ns",
          "How much longer a wake-up takes from another socket, where the kernel hands it over by "
          "an interrupt."),
    other("interruptions_per_s", &Costs::interruptions_per_s, "a second",
          "How often the kernel or the hypervisor stops a busy vCPU, mostly for a timer.", 1e5),
    other("interruption_ns", &Costs::interruption_ns, "ns",
          "The mean time for which the kernel or the hypervisor stops a busy vCPU."),
    other("lock_acquire_transfers", &Costs::lock_acquire_transfers, "line transfers",
          "How often the cache line of an LWLock moves for one try to acquire it."),
    other("wait_list_transfers", &Costs::wait_list_transfers, "line transfers",
          "The moves of cache lines that joining an LWLock's wait list takes."),
    other("waiter_transfers", &Costs::waiter_transfers, "line transfers",
          "The moves of cache lines for each waiter that the release of an LWLock passes in the "
          "wait list."),
    other("spinner_transfers", &Costs::spinner_transfers, "line transfers",
          "How often a spinlock's cache line moves in a hand-over to the next holder, for each CPU "
          "cache that has a spinning backend."),
    other("try_wait_share", &Costs::try_wait_share, "share",
          "The share of the time of `spinner_transfers` that each try of a spinning backend waits "
          "for its own copy of the line.",
          1),
    other("hand_over_drift", &Costs::hand_over_drift, "share",
          "How much the time to hand over a contended spinlock varies over minutes, as backends "
          "move and the host's load changes.",
          1),
    cpu_time("file_open_ns", &Costs::file_open_ns, "ns", "Opening and closing a file."),
    other("file_open_transfers", &Costs::file_open_transfers, "line transfers",
          "The moves of cache lines that opening a file takes, for the kernel's data about it."),
    cpu_time("file_write_ns", &Costs::file_write_ns, "ns",
             "One write call. Writers of a file take turns."),
    cpu_time("file_write_ns_per_byte", &Costs::file_write_ns_per_byte, "ns/byte",
             "Appending a byte to a file in the kernel's page cache."),
    other("file_write_transfers", &Costs::file_write_transfers, "line transfers",
          "The moves of cache lines that one write takes, for the kernel's data about the file."),
    other("file_page_transfers", &Costs::file_page_transfers, "line transfers",
          "The further moves of cache lines for each 4 kB page that a file grows by."),
    other("file_hand_overs", &Costs::file_hand_overs, "hand-overs",
          "How often during one write the waiting writers fight for a cache line, as they would at "
          "a spinlock."),
    cpu_time("udp_send_ns", &Costs::udp_send_ns, "ns",
             "Sending a datagram on loopback, without waking anybody."),
    cpu_time("udp_receive_ns", &Costs::udp_receive_ns, "ns", "Receiving a datagram on loopback."),
    other("udp_transfers", &Costs::udp_transfers, "line transfers",
          "The moves of cache lines that sending a datagram takes, for the socket's queue."),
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
