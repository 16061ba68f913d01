#include "models/engines/simulated/routines.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "models/resources/row_locks.h"
#include "models/resources/spinlock.h"
#include "models/resources/wal_flusher.h"

namespace pgstatsim {
namespace {

/// So many that two queries which share one hardly ever meet there.
constexpr std::size_t kSpinLocksByKey = 16'384;

sim::Task run_again_and_again(Worker& backend, const Body& body, Statement statement,
                              std::int64_t times) {
  for (; times > 0; --times) co_await body.run(backend, statement);
}

sim::Task run_times(const Body& body, Worker& backend, Statement statement, double times) {
  auto whole = static_cast<std::int64_t>(times);
  const double chance = times - static_cast<double>(whole);
  if (chance > 0 && backend.host().random.chance(chance)) ++whole;
  if (whole == 0) return {};
  return whole == 1 ? body.run(backend, statement)
                    : run_again_and_again(backend, body, statement, whole);
}

sim::Task run_turn(Worker& backend, SharedLine& line, const Work& work) {
  co_await backend.run();
  line.take_turn(backend, work);
}

sim::Task run_holding(Worker& backend, LwLock& lock, LockMode mode, const Body& body,
                      Statement statement) {
  co_await backend.run();
  co_await lock.acquire(backend, mode);
  co_await body.run(backend, statement);
  co_await backend.run();
  co_await lock.release(backend);
}

}  // namespace

/// Makes a routine of each step. Lookups happen here, so that a backend has none to do.
class Routines::Binder {
 public:
  Binder(Routines& routines, int clients)
      : routines_(routines), resources_(routines.resources_), clients_(clients) {}

  Body bind_all(const Steps& steps) {
    Body body;
    add_all(steps, body);
    return body;
  }

 private:
  void add_all(const Steps& steps, Body& body) {
    for (const Step& step : steps) {
      if (has_no_effect(step)) continue;
      if (always_does_its_body(step)) {
        add_all(step.body, body);
      } else {
        std::visit([&](const auto& action) { add(action, step.body, body); }, step.action);
      }
    }
  }

  void add(const step::Spend& spent, const Steps& /*own_body*/, Body& body) {
    Host& host = resources_.host();
    const Work& work = spent.work;
    body.add_charge(host.account(*spent.cause), work.compute_ns * spent.times,
                    (work.stall_ns + work.lines_ns(host.any_transfer_ns)) * spent.times);
  }

  template <typename Action>
  void add(const Action& action, const Steps& own_body, Body& body) {
    body.add_routine(bind(action, own_body));
  }

  static bool has_no_effect(const Step& step) {
    const auto* spent = std::get_if<step::Spend>(&step.action);
    const auto* repeated = std::get_if<step::Repeat>(&step.action);
    return (spent != nullptr && spent->times.is_always(0)) ||
           (repeated != nullptr && repeated->times.is_always(0));
  }

  static bool always_does_its_body(const Step& step) {
    const auto* repeated = std::get_if<step::Repeat>(&step.action);
    const auto* sampled = std::get_if<step::Sample>(&step.action);
    return (repeated != nullptr && repeated->times.is_always(1)) ||
           (sampled != nullptr && sampled->share == 1);
  }

  static Routine bind(const step::Count& counted, const Steps& /*body*/) {
    return [counted](Worker& backend, Statement statement) {
      backend.host().tally.counts[*counted.counter] += counted.amount.of(statement.group);
      return sim::Task{};
    };
  }

  Routine bind(const step::TakeTurn& turn, const Steps& /*body*/) {
    return [turn, line = &resources_.of<SharedLine>(*turn.resource)](Worker& backend, Statement) {
      return run_turn(backend, *line, turn.work);
    };
  }

  Routine bind(const step::Hold& held, const Steps& body) {
    return [mode = held.mode, lock = &resources_.of<LwLock>(*held.resource),
            routines = bind_all(body)](Worker& backend, Statement statement) {
      return run_holding(backend, *lock, mode, routines, statement);
    };
  }

  Routine bind(const step::Spin& spun, const Steps& /*body*/) {
    return [work = spun.work, protocol = &resources_.of<SpinLocks>(*spun.resource),
            by_key = std::vector<SpinLock>(spun.is_by_key ? kSpinLocksByKey : 0)](
               Worker& backend, Statement statement) mutable {
      if (by_key.empty()) return protocol->pass(backend, work);
      return protocol->pass(backend, by_key[sim::scramble(statement.key) % by_key.size()], work);
    };
  }

  Routine bind(const step::WritePipe& written, const Steps& /*body*/) {
    return [written, pipe = &resources_.of<Pipe>(*written.resource)](Worker& backend, Statement) {
      return pipe->write(backend, written.message);
    };
  }

  Routine bind(const step::Send& sent, const Steps& /*body*/) {
    return [bytes = sent.bytes, collector = &resources_.of<Collector>(*sent.receiver)](
               Worker& backend, Statement) { return collector->send(backend, bytes); };
  }

  Routine bind(const step::Flush& flush, const Steps& /*body*/) {
    return [duration = sim::from_ns(flush.flush_ns),
            flusher = &resources_.of<WalFlusher>(*flush.resource)](Worker& backend, Statement) {
      return flusher->flush(backend, duration);
    };
  }

  Routine bind(const step::LockRow& locking, const Steps& /*body*/) {
    return [rows = locking.rows, locks = &resources_.of<RowLocks>(*locking.resource)](
               Worker& backend, Statement) {
      return locks->acquire(backend, backend.host().random.below(rows));
    };
  }

  Routine bind(const step::ReleaseRow& releasing, const Steps& /*body*/) {
    return [locks = &resources_.of<RowLocks>(*releasing.resource)](Worker& backend, Statement) {
      return locks->release(backend);
    };
  }

  Routine bind(const step::Repeat& repeated, const Steps& body) {
    return [repeated, routines = bind_all(body)](Worker& backend, Statement statement) {
      return run_times(routines, backend, statement, repeated.times.of(statement.group));
    };
  }

  Routine bind(const step::Sample& sampled, const Steps& body) {
    return [sampled, routines = bind_all(body)](Worker& backend, Statement statement) {
      return backend.lot(statement.key) < sampled.share ? routines.run(backend, statement)
                                                        : sim::Task{};
    };
  }

  Routine bind(const step::Every& every, const Steps& body) {
    std::vector<sim::Time> first_due(static_cast<std::size_t>(clients_));
    for (sim::Time& time : first_due) {
      time = sim::from_ns(resources_.host().random.uniform() * every.interval_ns);
    }
    return [every, due = std::move(first_due), routines = bind_all(body)](
               Worker& backend, Statement statement) mutable {
      if (backend.now() < due[backend.client]) return sim::Task{};
      due[backend.client] = backend.now() + sim::from_ns(every.interval_ns);
      return run_times(routines, backend, statement,
                       every.times(backend.statements_per_ns() * every.interval_ns));
    };
  }

  Routine bind(const step::Call& called, const Steps& /*on_average*/) {
    for (const auto& [owner, mechanism] : routines_.mechanisms_) {
      if (owner == called.owner) return called.bind(*mechanism);
    }
    throw std::logic_error("a step calls a feature that has no mechanism");
  }

  [[noreturn]] static Routine bind(const step::ByRate& /*by_rate*/, const Steps& /*body*/) {
    throw std::logic_error("steps by rate are for the analytic model alone");
  }

  Routines& routines_;
  ResourceSet& resources_;
  int clients_;
};

Routines::Routines(const Features& features, Host& host, int clients, double work_scale)
    : resources_(host) {
  for (const auto& feature : features) {
    if (auto mechanism = feature->start_mechanism(resources_)) {
      mechanisms_.emplace_back(feature.get(), std::move(mechanism));
    }
  }
  const Script script = script_of(features, host.costs, work_scale);
  Binder binder(*this, clients);
  for (std::size_t index = 0; index < kHooks; ++index) {
    const auto hook = static_cast<Hook>(index);
    if (hook != Hook::kOnAverage) by_hook_[index] = binder.bind_all(script.at(hook));
  }
}

std::vector<Episode*> Routines::episodes() const {
  std::vector<Episode*> all;
  for (const auto& [owner, mechanism] : mechanisms_) {
    std::ranges::copy(mechanism->episodes(), std::back_inserter(all));
  }
  return all;
}

std::size_t Routines::size_bytes() const {
  std::size_t bytes = 0;
  for (const auto& [owner, mechanism] : mechanisms_) bytes += mechanism->size_bytes();
  return bytes;
}

void Routines::report(const Tally& tally, Report& report) const {
  for (const auto& [owner, mechanism] : mechanisms_) mechanism->report(tally, report);
}

}  // namespace pgstatsim
