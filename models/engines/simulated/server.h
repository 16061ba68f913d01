#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "models/engines/simulated/long_statements.h"
#include "models/engines/simulated/pause_luck.h"
#include "models/engines/simulated/routines.h"
#include "models/postgres/own_work.h"
#include "workloads/statement_source.h"

namespace pgstatsim {

/// Throws InputError if the simulated clock cannot hold a run this long.
void check_run_length(double run_ns);

/// A simulated server with its clients. A connection is one worker, which does its local client's
/// work too: only one of the two ever runs.
class Server {
 public:
  /// `setup` and `features` must outlive it. Replicas differ only in their random numbers.
  Server(const Setup& setup, const Features& features, const Drive& drive,
         std::uint64_t replica = 0);

  /// Runs until `statements` more have ended, and then on to the next occurrence of `boundary`, so
  /// that a stretch holds whole cycles of it. Returns what happened meanwhile.
  Tally run(std::uint64_t statements, const Episode* boundary,
            const InterruptCheck& check_interrupt);

  void steer(const Steering& steering) { host_.steering = steering; }

  const OwnWork& own_work() const { return own_work_; }
  sim::Simulation& simulation() { return host_.simulation; }
  Worker& backend(std::size_t client) { return backends_[client]; }
  const Routines& routines() const { return *routines_; }

 private:
  struct Backend : Worker {
    Backend(Host& host, int index, std::uint64_t seed)
        : Worker(host), random(seed, static_cast<std::uint64_t>(index)) {
      client = static_cast<std::size_t>(index);
    }

    sim::Random random;
    sim::Time transaction_due{};
    sim::Duration cut_from_transaction{};
    double owed_pieces = 0;  ///< Of the rests of long statements.
    sim::Task life;
  };

  /// Counts through the statements of a transaction or a round trip, again and again.
  struct Cycle {
    std::uint32_t length = 1;
    std::uint32_t index = 0;

    bool is_first() const { return index == 0; }
    bool is_last() const { return index + 1 == length; }
    void advance() { index = is_last() ? 0 : index + 1; }
  };

  sim::Task serve(Backend& backend);
  sim::Time next_due(Backend& backend, bool starts_round_trip);
  sim::Duration turn_to_client(Backend& backend, bool starts_transaction, bool starts_round_trip);
  sim::Task do_rests_if_due(Backend& backend);
  sim::Task do_rests(Backend& backend, double statements);
  sim::Task wait_on_own(Backend& backend, double wait_ns, double cpu_ns);
  sim::Task run_nested(Backend& backend, std::uint32_t count, double size);
  void spend_own_work(Backend& backend, double work_ns, double spared_ns = 0);
  double spared_contention_ns() const;
  void end_statement(Backend& backend, bool ends_transaction);

  const Setup& setup_;
  Drive drive_;
  OwnWork own_work_;
  LongStatements long_statements_;
  std::vector<double> slowdown_by_sleepers_;  // Backends asleep on a lock crowd no cache.
  StatementSource source_;
  Host host_;
  std::optional<Routines> routines_;  // Made once the host is complete.
  std::deque<Backend> backends_;

  std::uint32_t whole_transactions_per_round_trip_ = 0;  // 0 if a round trip ends within one.
  Account own_wait_ = Account::kOwnWork;
  double arrival_gap_ns_ = 0;  // Under a rate, as is the next.
  std::optional<PauseLuck> pause_luck_;
  sim::Time last_arrival_{};
  std::uint64_t unsent_statements_;
  double stretch_statements_ = 0;
  const Episode* boundary_ = nullptr;
  std::uint64_t occurrences_seen_ = 0;
  bool stretch_has_ended_ = false;
};

}  // namespace pgstatsim
