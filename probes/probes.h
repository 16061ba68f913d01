#pragma once

#include <cstddef>
#include <string>

/// Microbenchmarks of the host. Each takes well under a second, and returns a typical time.
namespace pgstatsim::probes {

/// A load that depends on the one before, at random within so many bytes.
double load_latency_ns(std::size_t bytes);

/// Moving a cache line from one vCPU to another.
double line_transfer_ns(int first_cpu, int second_cpu);

double atomic_ns();
double pause_ns();
double clock_read_ns();

/// One comparison, with its share of the moves, in sorting 5,000 entries through pointers.
double sort_comparison_ns();

/// A system call that wakes nobody and does not sleep.
double system_call_ns();

/// From posting a semaphore until its sleeper runs. On one vCPU the poster goes to sleep first.
double hand_over_ns(int first_cpu, int second_cpu);

struct AppendTimes {
  double open_and_close_ns = 0;
  double write_ns = 0;
};

/// Appends texts to a new file at `path` as the module does, and removes it. Throws InputError.
AppendTimes append_times(const std::string& path, std::size_t text_bytes);

}  // namespace pgstatsim::probes
