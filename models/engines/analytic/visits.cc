#include "models/engines/analytic/visits.h"

#include <algorithm>
#include <numeric>

namespace pgstatsim {
namespace {

/// How often a list of steps is reached for each statement sent.
struct Reach {
  const std::vector<double>* by_group;
  double factor = 1;
  double per_statement = 0;  ///< The sum over the groups, with the factor.
  std::optional<std::size_t> within = std::nullopt;

  double times(const Amount& amount) const {
    if (amount.is_uniform()) return per_statement * amount.of(0);
    double sum = 0;
    for (std::size_t group = 0; group < by_group->size(); ++group) {
      sum += (*by_group)[group] * amount.of(group);
    }
    return factor * sum;
  }

  Reach scaled(double by) const { return {by_group, factor * by, per_statement * by, within}; }
};

class VisitCounter {
 public:
  VisitCounter(Visits& visits, double own_statements_per_ns)
      : visits_(visits), own_statements_per_ns_(own_statements_per_ns) {}

  void add_all(const Steps& steps, const Reach& reach) {
    if (reach.per_statement <= 0) return;
    for (const Step& step : steps) {
      std::visit([&](const auto& action) { add(action, step.body, reach); }, step.action);
    }
  }

 private:
  template <typename Action, typename Key>
  static void file(ByResource<Action>& lists, const Action& action, Key key, const Reach& reach) {
    const auto found = std::ranges::find(lists, action.*key,
                                         [key](const auto& list) { return list[0].action.*key; });
    (found == lists.end() ? lists.emplace_back() : *found)
        .push_back({action, reach.per_statement, reach.within});
  }

  void add(const step::Spend& spent, const Steps& /*body*/, const Reach& reach) {
    visits_.work.push_back(
        {{.cause = spent.cause, .work = spent.work}, reach.times(spent.times), reach.within});
  }

  void add(const step::Count& counted, const Steps& /*body*/, const Reach& reach) {
    visits_.counts[*counted.counter] += reach.times(counted.amount);
  }

  void add(const step::TakeTurn& turn, const Steps& /*body*/, const Reach& reach) {
    file(visits_.turns, turn, &step::TakeTurn::resource, reach);
  }

  void add(const step::Hold& held, const Steps& body, Reach reach) {
    auto& locks = visits_.holds_by_lock;
    const auto found = std::ranges::find(locks, held.resource, [this](const auto& indexes) {
      return visits_.holds[indexes[0]].action.resource;
    });
    (found == locks.end() ? locks.emplace_back() : *found).push_back(visits_.holds.size());
    visits_.holds.push_back({held, reach.per_statement, reach.within});
    reach.within = visits_.holds.size() - 1;
    add_all(body, reach);
  }

  void add(const step::Spin& spun, const Steps& /*body*/, const Reach& reach) {
    file(visits_.spins, spun, &step::Spin::resource, reach);
  }

  void add(const step::Send& sent, const Steps& /*body*/, const Reach& reach) {
    file(visits_.sends, sent, &step::Send::receiver, reach);
  }

  void add(const step::WritePipe& written, const Steps& /*body*/, const Reach& reach) {
    file(visits_.pipes, written, &step::WritePipe::resource, reach);
  }

  void add(const step::Flush& flush, const Steps& /*body*/, const Reach& reach) {
    file(visits_.flushes, flush, &step::Flush::resource, reach);
  }

  void add(const step::LockRow& locking, const Steps& /*body*/, const Reach& reach) {
    file(visits_.row_locks, locking, &step::LockRow::resource, reach);
  }

  /// Locking the row has said how long it is held.
  static void add(const step::ReleaseRow& /*releasing*/, const Steps& /*body*/,
                  const Reach& /*reach*/) {}

  void add(const step::Repeat& repeated, const Steps& body, const Reach& reach) {
    if (repeated.times.is_uniform()) {
      add_all(body, reach.scaled(repeated.times.of(0)));
      return;
    }
    std::vector<double> by_group = *reach.by_group;
    for (std::size_t group = 0; group < by_group.size(); ++group) {
      by_group[group] *= repeated.times.of(group);
    }
    add_all(body, {&by_group, reach.factor, reach.times(repeated.times), reach.within});
  }

  void add(const step::Sample& sampled, const Steps& body, const Reach& reach) {
    add_all(body, reach.scaled(sampled.share));
  }

  void add(const step::Every& every, const Steps& body, const Reach& reach) {
    visits_.depend_on_rate = true;
    // A backend that comes here less often than the interval does the body each time.
    const double statements =
        std::max(own_statements_per_ns_ * every.interval_ns, 1 / reach.per_statement);
    add_all(body, reach.scaled(every.times(statements) / statements / reach.per_statement));
  }

  void add(const step::Call& /*called*/, const Steps& on_average, const Reach& reach) {
    add_all(on_average, reach);
  }

  void add(const step::ByRate& by_rate, const Steps& /*body*/, const Reach& reach) {
    visits_.depend_on_rate = true;
    add_all(by_rate.steps(own_statements_per_ns_), reach);
  }

  Visits& visits_;
  double own_statements_per_ns_;
};

double occasions_of(Hook hook, const QueryGroup& group, const Setup& setup) {
  const Workload& workload = setup.workload;
  const double sent = group.is_nested ? 0 : 1;
  switch (hook) {
    case Hook::kSocket:
      return sent * workload.socket_operations_per_statement() * setup.round_trips_per_statement();
    case Hook::kParse:
      return setup.parses(group) ? 1 : 0;
    case Hook::kPlan:
      return setup.plans(group) ? 1 : 0;
    case Hook::kStart:
    case Hook::kExecute:
      return 1;
    case Hook::kCommit:
      return sent * workload.commits() / workload.statements_per_transaction();
    case Hook::kOnAverage:
      return sent;
    case Hook::kDisconnect:
      break;
  }
  return 0;
}

}  // namespace

Occasions::Occasions(const Setup& setup) {
  for (std::size_t hook = 0; hook < kHooks; ++hook) {
    by_hook_[hook].reserve(setup.workload.groups.size());
    for (const QueryGroup& group : setup.workload.groups) {
      by_hook_[hook].push_back(setup.calls_per_statement(group) *
                               occasions_of(static_cast<Hook>(hook), group, setup));
    }
  }
}

Visits::Visits(const Script& script, const Occasions& occasions, double own_statements_per_ns) {
  VisitCounter counter(*this, own_statements_per_ns);
  for (std::size_t index = 0; index < kHooks; ++index) {
    const auto hook = static_cast<Hook>(index);
    if (script.at(hook).empty()) continue;
    const std::vector<double>& by_group = occasions.at(hook);
    counter.add_all(script.at(hook),
                    {.by_group = &by_group,
                     .per_statement = std::accumulate(by_group.begin(), by_group.end(), 0.0)});
  }
}

}  // namespace pgstatsim
