#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "models/feature/amount.h"
#include "models/resources/collector.h"
#include "models/resources/lwlock.h"
#include "models/resources/pipe.h"

namespace pgstatsim {

class Feature;
class Mechanism;
struct Step;

/// What a feature does, written once: the simulator runs the steps, and the analytic model sums
/// their visits to each resource.
using Steps = std::vector<Step>;

/// Steps as a simulated backend runs them. One that need not wait returns `{}`.
using Routine = std::function<sim::Task(Worker&, Statement)>;

/// The kinds of step. The fields under "means" serve only steps that the simulator never runs:
/// those that stand for a mechanism on average.
namespace step {

/// Means: the visitor will not wait. Each time that it finds the resource busy counts `weight`.
struct GivingUp {
  const Counter* counter;
  double weight = 1;
};

struct Spend {
  const Cause* cause;
  Work work;
  Amount times = 1;  ///< Done as one piece of work, however many or few.
};

struct Count {
  const Counter* counter;
  Amount amount;
};

/// A turn at a SharedLine.
struct TakeTurn {
  const Resource* resource;
  Work work;
  Spread spread = {};  ///< Means.
};

/// Does the body under an LWLock.
struct Hold {
  enum class Length : std::uint8_t {
    kBrief,
    kLong,   ///< Longer than it takes a waiter to queue and try again.
    kPause,  ///< So long that the other backends run dry. It holds every instance.
  };

  const Resource* resource;
  LockMode mode;
  Length length = Length::kBrief;
  Spread spread = {};                                ///< Means.
  bool is_held_already = false;                      ///< Means: it only goes on holding.
  std::optional<GivingUp> giving_up = std::nullopt;  ///< Means.
};

/// Does `work` under a spinlock.
struct Spin {
  const Resource* resource;
  Work work;
  Spread spread = {};                                ///< Means.
  std::optional<GivingUp> giving_up = std::nullopt;  ///< Means.
  bool is_by_key = false;  ///< Each query has a lock of its own, and `spread` must say so too.
};

struct WritePipe {
  const Resource* resource;
  Pipe::Message message;
};

struct Send {
  const Receiver* receiver;
  double bytes;
};

/// Waits until the WAL is on disk.
struct Flush {
  const Resource* resource;
  double flush_ns;
};

/// Locks one of so many rows, until ReleaseRow.
struct LockRow {
  const Resource* resource;
  std::uint64_t rows;
  double statements_held;  ///< That follow before the commit.
};

struct ReleaseRow {
  const Resource* resource;
};

/// Does the body so many times. A fraction is the chance of one time more.
struct Repeat {
  Amount times;
};

/// Does the body for a share of the statements: the same ones at every hook.
struct Sample {
  double share;
};

/// At most once in an interval, each backend does the body as many times as `times` makes of the
/// statements that it has run since.
struct Every {
  double interval_ns;
  std::function<double(double statements)> times;
};

/// Enters the mechanism of `owner`. The body is what that does on average.
struct Call {
  const Feature* owner;
  std::function<Routine(Mechanism&)> bind;
};

/// Means: steps that depend on how often a backend runs a statement.
struct ByRate {
  std::function<Steps(double own_statements_per_ns)> steps;
};

}  // namespace step

struct Step {
  std::variant<step::Spend, step::Count, step::TakeTurn, step::Hold, step::Spin, step::Send,
               step::Flush, step::LockRow, step::ReleaseRow, step::Repeat, step::Sample,
               step::Every, step::Call, step::ByRate, step::WritePipe>
      action;
  Steps body = {};
};

/// Makes a list of steps, and moves them where a list in braces would copy each with its body.
template <typename... Each>
Steps steps_of(Each... each) {
  Steps steps;
  steps.reserve(sizeof...(each));
  (steps.push_back(std::move(each)), ...);
  return steps;
}

inline Step spend(const Cause& cause, const Work& work, Amount times = 1) {
  return {step::Spend{.cause = &cause, .work = work, .times = std::move(times)}};
}

inline Step compute(const Cause& cause, Amount work_ns) {
  return spend(cause, {.compute_ns = 1}, std::move(work_ns));
}

inline Step read_clock(const Costs& costs, Amount reads) {
  return spend(causes::kClocks, {.compute_ns = costs.clock_read_ns}, std::move(reads));
}

inline Step count(const Counter& counter, Amount amount = 1) {
  return {step::Count{.counter = &counter, .amount = std::move(amount)}};
}

inline Step take_turn(const Resource& resource, const Work& work, Spread spread = {}) {
  return {step::TakeTurn{.resource = &resource, .work = work, .spread = spread}};
}

inline Step hold(const Resource& lock, LockMode mode, Steps body) {
  return {step::Hold{.resource = &lock, .mode = mode}, std::move(body)};
}

inline Step spin(const Resource& lock, const Work& work) {
  return {step::Spin{.resource = &lock, .work = work}};
}

inline Step send(const Receiver& receiver, double bytes) {
  return {step::Send{.receiver = &receiver, .bytes = bytes}};
}

/// Also a condition, with 0 or 1, and a chance.
inline Step repeat(Amount times, Steps body) {
  return {step::Repeat{std::move(times)}, std::move(body)};
}

/// `enter` takes the owner's mechanism, the backend and the statement, and returns a task.
template <typename OwnMechanism, typename Enter>
Step call(const Feature& owner, Enter enter, Steps on_average = {}) {
  const auto bind = [enter](Mechanism& mechanism) -> Routine {
    return [enter, own = &static_cast<OwnMechanism&>(mechanism)](
               Worker& backend, Statement statement) { return enter(*own, backend, statement); };
  };
  return {step::Call{.owner = &owner, .bind = bind}, std::move(on_average)};
}

/// Where a backend comes to the features, much as PostgreSQL calls its hooks.
enum class Hook : std::uint8_t {
  kSocket,  ///< At each receive and each send.
  kParse,
  kPlan,
  kStart,    ///< Of an execution, nested ones too.
  kExecute,  ///< At its end.
  kCommit,
  kDisconnect,  ///< At the end of a run of a fixed length, perhaps in mid-transaction.
  kOnAverage,   ///< No backend comes here. The analytic model takes it once for each statement.
};

inline constexpr std::size_t kHooks = static_cast<std::size_t>(Hook::kOnAverage) + 1;

/// The steps of all of a server's features, by hook.
class Script {
 public:
  explicit Script(double work_scale) : work_scale_(work_scale) {}

  /// Of the statements' own work, for steps that depend on it.
  double use_work_scale() {
    uses_work_scale_ = true;
    return work_scale_;
  }

  bool holds_for(double work_scale) const { return !uses_work_scale_ || work_scale == work_scale_; }

  void add(Hook hook, Step step) { at_[static_cast<std::size_t>(hook)].push_back(std::move(step)); }
  void add(Hook hook, Steps steps) {
    for (Step& step : steps) add(hook, std::move(step));
  }

  const Steps& at(Hook hook) const { return at_[static_cast<std::size_t>(hook)]; }

 private:
  std::array<Steps, kHooks> at_;
  double work_scale_;
  bool uses_work_scale_ = false;
};

}  // namespace pgstatsim
