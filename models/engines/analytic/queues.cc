#include "models/engines/analytic/queues.h"

#include <algorithm>

#include "models/resources/lwlock_queue.h"
#include "models/resources/row_locks.h"
#include "models/resources/spinlock_queue.h"
#include "models/resources/wal_flusher.h"

namespace pgstatsim {
namespace {

using Length = step::Hold::Length;
using Within = std::optional<std::size_t>;

template <typename Action>
double per_statement_of(const std::vector<Visit<Action>>& visits) {
  double sum = 0;
  for (const Visit<Action>& visit : visits) sum += visit.per_statement;
  return sum;
}

/// The order matters: a pause slows every other queue, a hold lasts as long as all that is done
/// under it, and row locks depend on the rest of the statement.
class Queues {
 public:
  Queues(const Visits& visits, const Load& load, Demand& demand)
      : visits_(visits), load_(load), demand_(demand), times_(visits.holds.size()) {}

  void solve() {
    demand_.counts.add(visits_.counts, 1);
    for (const auto& [spent, per_statement, within] : visits_.work) {
      book(*spent.cause, nullptr, per_statement * load_.time_ns(spent.work), within);
    }
    for (const auto& lock : visits_.spins) add_critical_sections(lock);
    for (const auto& lock : visits_.holds_by_lock) add_pauses(lock);
    for (const auto& lock : visits_.holds_by_lock) add_word(lock);
    for (const auto& line : visits_.turns) add_turns(line);
    for (const auto& sends : visits_.sends) {
      Collector::add_demand(load_, *sends[0].action.receiver, per_statement_of(sends), demand_);
    }
    for (const auto& pipe : visits_.pipes) add_pipe(pipe);
    for (const auto& lock : visits_.holds_by_lock) add_lwlock_waits(lock);
    for (const auto& lock : visits_.spins) add_spinning(lock);
    double flush_wait_ns = 0;
    for (const auto& flushes : visits_.flushes) flush_wait_ns += add_flushes(flushes);
    for (const auto& locks : visits_.row_locks) add_row_locks(locks, flush_wait_ns);
  }

 private:
  using Lock = std::vector<std::size_t>;

  struct HoldTimes {
    double body_ns = 0;  // For each statement sent.
    double word_ns = 0;  // Of one acquisition and release.
  };

  void book(const Cause& cause, const Resource* waited_for, double ns, Within within) {
    demand_.usage.line(cause, waited_for).cpu_ns += ns;
    for (; within; within = visits_.holds[*within].within) times_[*within].body_ns += ns;
  }

  /// The first visit speaks for all, as to the resource and how they spread over it.
  const step::Hold& first_of(const Lock& lock) const { return visits_.holds[lock[0]].action; }

  bool turns_away(const Lock& lock) const {
    return std::ranges::any_of(lock, [this](std::size_t hold) {
      return visits_.holds[hold].action.giving_up.has_value();
    });
  }

  void add_critical_sections(const std::vector<Visit<step::Spin>>& lock) {
    for (const auto& [spun, per_statement, within] : lock) {
      const double work_ns = load_.slowdown * (spun.work.compute_ns + load_.costs.atomic_ns);
      book(*spun.resource->cause, nullptr, per_statement * work_ns, within);
      book(causes::kCacheMisses, nullptr, per_statement * (section_ns(spun) - work_ns), within);
    }
  }

  double section_ns(const step::Spin& spun) const {
    return load_.time_ns(spun.work) + (load_.slowdown * load_.costs.atomic_ns);
  }

  void add_pauses(const Lock& lock) {
    if (turns_away(lock)) return;
    for (const std::size_t hold : lock) {
      const auto& [held, per_statement, within] = visits_.holds[hold];
      if (held.length != Length::kPause) continue;
      lwlock_queue::add_pauses(load_, *held.resource,
                               {per_statement, times_[hold].body_ns / per_statement}, demand_);
    }
  }

  void add_word(const Lock& lock) {
    const Resource& resource = *first_of(lock).resource;
    const double pair_ns = load_.time_ns(lwlock_queue::word_work(load_.costs));
    Turns turns;
    for (const std::size_t hold : lock) {
      const Visit<step::Hold>& visit = visits_.holds[hold];
      if (!visit.action.is_held_already) turns.add(visit.per_statement, pair_ns);
    }
    const double wait_ns = turns.solve(load_, resource, first_of(lock).spread, 0, demand_);
    for (const std::size_t hold : lock) {
      const auto& [held, per_statement, within] = visits_.holds[hold];
      if (held.is_held_already) continue;
      book(*resource.cause, nullptr, per_statement * pair_ns, within);
      book(*resource.cause, &resource, per_statement * wait_ns, within);
      times_[hold].word_ns = pair_ns + wait_ns;
    }
  }

  /// What is done under a shared lock cannot go on while that lock is held exclusively.
  double barred_ns(Within within) const {
    if (!within || visits_.holds[*within].action.mode == LockMode::kExclusive) return 0;
    double total_ns = 0;
    for (std::size_t hold = 0; hold < times_.size(); ++hold) {
      const step::Hold& held = visits_.holds[hold].action;
      if (held.resource == visits_.holds[*within].action.resource &&
          held.mode == LockMode::kExclusive && held.length != Length::kPause) {
        total_ns += held.spread.busiest * times_[hold].body_ns;
      }
    }
    return total_ns;
  }

  void add_turns(const std::vector<Visit<step::TakeTurn>>& line) {
    const Resource& resource = *line[0].action.resource;
    Turns turns;
    for (const auto& visit : line) turns.add(visit.per_statement, load_.time_ns(visit.action.work));
    const double wait_ns =
        turns.solve(load_, resource, line[0].action.spread, barred_ns(line[0].within), demand_);
    for (const auto& [turn, per_statement, within] : line) {
      book(*resource.cause, nullptr, per_statement * load_.time_ns(turn.work), within);
      book(*resource.cause, &resource, per_statement * wait_ns, within);
    }
  }

  void add_pipe(const std::vector<Visit<step::WritePipe>>& pipe) {
    Pipe::Use use;
    for (const auto& visit : pipe) use.add(load_, visit.action.message, visit.per_statement);
    Pipe::add_demand(load_, *pipe[0].action.resource, use, demand_);
  }

  void add_lwlock_waits(const Lock& lock) {
    const Spread spread = first_of(lock).spread;
    if (spread.busiest == 0) return;
    lwlock_queue::Use use;
    lwlock_queue::Holds pauses;
    for (const std::size_t hold : lock) {
      const auto& [held, per_statement, within] = visits_.holds[hold];
      const auto [body_ns, word_ns] = times_[hold];
      const double visits = spread.busiest * per_statement;
      // Beside a long hold, the time at the word does not count.
      const double held_ns =
          (spread.busiest * body_ns) +
          (held.length == Length::kBrief ? visits * word_ns * lwlock_queue::kHeldShareOfWord : 0);
      if (held.length == Length::kPause) {
        pauses.add(per_statement, body_ns);
      } else if (held.mode == LockMode::kExclusive) {
        use.exclusive.add(visits, held_ns);
      } else {
        (held.length == Length::kBrief ? use.brief_shared : use.long_shared).add(visits, held_ns);
      }
    }
    if (!turns_away(lock)) {
      lwlock_queue::add_waits(load_, *first_of(lock).resource, use, spread.busy_instances(),
                              demand_);
      return;
    }
    const auto [shared, exclusive] = lwlock_queue::busy_chances(load_, use, pauses);
    for (const std::size_t hold : lock) {
      const Visit<step::Hold>& visit = visits_.holds[hold];
      count_giving_up(visit, visit.action.mode == LockMode::kShared ? shared : exclusive);
    }
  }

  void add_spinning(const std::vector<Visit<step::Spin>>& lock) {
    spinlock_queue::Use use{.per_statement = per_statement_of(lock),
                            .spread = lock[0].action.spread};
    for (const auto& visit : lock) {
      use.hold_ns += section_ns(visit.action) * visit.per_statement / use.per_statement;
    }
    if (!lock[0].action.giving_up) {
      spinlock_queue::add_waits(load_, *lock[0].action.resource, use, demand_);
    }
    for (const auto& visit : lock) count_giving_up(visit, spinlock_queue::busy_chance(load_, use));
  }

  template <typename Action>
  void count_giving_up(const Visit<Action>& visit, double busy_chance) {
    if (const auto& giving_up = visit.action.giving_up) {
      demand_.counts[*giving_up->counter] += giving_up->weight * visit.per_statement * busy_chance;
    }
  }

  /// Returns the wait of one.
  double add_flushes(const std::vector<Visit<step::Flush>>& flushes) {
    const auto& [resource, flush_ns] = flushes[0].action;
    const double per_statement = per_statement_of(flushes);
    const double wait_ns = WalFlusher::mean_wait_ns(load_, per_statement, flush_ns);
    demand_.usage.line(*resource->cause, resource).asleep_ns += per_statement * wait_ns;
    return wait_ns;
  }

  void add_row_locks(const std::vector<Visit<step::LockRow>>& locks, double flush_wait_ns) {
    const auto& [resource, rows, statements_held] = locks[0].action;
    const double per_statement = per_statement_of(locks);
    const double turn_ns = load_.statement_ns + demand_.usage.cpu_ns() + load_.away_ns;
    demand_.usage.line(*resource->cause, resource).asleep_ns +=
        per_statement * RowLocks::mean_wait_ns(load_, per_statement, static_cast<double>(rows),
                                               (statements_held * turn_ns) + flush_wait_ns);
  }

  const Visits& visits_;
  const Load& load_;
  Demand& demand_;
  std::vector<HoldTimes> times_;  // By hold.
};

}  // namespace

void solve_queues(const Visits& visits, const Load& load, Demand& demand) {
  Queues(visits, load, demand).solve();
}

}  // namespace pgstatsim
