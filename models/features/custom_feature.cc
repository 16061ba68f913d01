// A feature that the user describes: when it fires, and what it then does.

#include <algorithm>
#include <array>
#include <optional>

#include "models/features/list.h"
#include "models/resources/collector.h"
#include "models/resources/lwlock.h"
#include "models/resources/lwlock_queue.h"
#include "models/resources/spinlock.h"

namespace pgstatsim {
namespace {

using enum Parameter::Kind;

constexpr Parameter kFires{.name = "custom_fires",
                           .kind = kChoice,
                           .default_value = "never",
                           .choices = "never|statement|transaction|socket",
                           .help = "When a feature of your own runs."};
constexpr Parameter kRatio{.name = "custom_ratio",
                           .unit = "share",
                           .default_value = "1",
                           .max = 1,
                           .help = "On how many of those occasions."};
constexpr Parameter kCpuNs{.name = "custom_cpu_ns",
                           .unit = "ns",
                           .default_value = "0",
                           .max = 1e9,
                           .help = "Its CPU time outside any lock."};
constexpr Parameter kLock{.name = "custom_lock",
                          .kind = kChoice,
                          .default_value = "none",
                          .choices = "none|spinlock|shared|exclusive",
                          .help = "The one global lock that it takes: a spinlock, or an LWLock."};
constexpr Parameter kHoldNs{.name = "custom_hold_ns",
                            .unit = "ns",
                            .default_value = "50",
                            .max = 1e9,
                            .help = "Its CPU time under that lock."};
constexpr Parameter kWriteBytes{.name = "custom_write_bytes",
                                .kind = kInteger,
                                .unit = "bytes",
                                .default_value = "0",
                                .max = 1e8,
                                .help = "What it appends to one open file, after the lock."};
constexpr Parameter kSendBytes{.name = "custom_send_bytes",
                               .kind = kInteger,
                               .unit = "bytes",
                               .default_value = "0",
                               .max = 65'000,
                               .help = "What it sends over UDP to a process of its own."};

struct Recipe {
  enum class Lock : std::uint8_t { kNone, kSpin, kShared, kExclusive };

  explicit Recipe(const Scenario& scenario)
      : at_statement(scenario.text(kFires) == "statement"),
        at_commit(scenario.text(kFires) == "transaction"),
        at_socket(scenario.text(kFires) == "socket"),
        share(scenario.number(kRatio)),
        cpu_ns(scenario.number(kCpuNs)),
        hold_ns(scenario.number(kHoldNs)),
        write_bytes(scenario.number(kWriteBytes)),
        send_bytes(scenario.number(kSendBytes)) {
    const std::vector<std::string> locks = kLock.choice_list();
    lock = static_cast<Lock>(std::ranges::find(locks, scenario.text(kLock)) - locks.begin());
  }

  double write_ns(const Costs& costs) const {
    return costs.file_write_ns + (write_bytes * costs.file_write_ns_per_byte);
  }
  double write_transfers(const Costs& costs) const {
    return costs.file_write_transfers + (costs.file_page_transfers * write_bytes / 4096);
  }

  bool at_statement;
  bool at_commit;
  bool at_socket;
  double share;
  double cpu_ns;
  Lock lock = Lock::kNone;
  double hold_ns;
  double write_bytes;
  double send_bytes;
};

class CustomHooks : public Hooks {
 public:
  CustomHooks(const Recipe& recipe, const Setup& setup, Host& host)
      : recipe_(recipe),
        workload_(setup.workload),
        lwlock_(setup.rules.has_atomic_lwlock, Cause::kCustom) {
    if (recipe.send_bytes > 0) collector_.emplace(host, Cause::kCustom);
  }

  sim::Task on_socket_operation(Worker& backend) override {
    return fire_if(recipe_.at_socket, backend);
  }
  sim::Task on_execute(Worker& backend, Statement statement) override {
    return fire_if(recipe_.at_statement && !workload_.groups[statement.group].is_nested, backend);
  }
  sim::Task on_commit(Worker& backend) override { return fire_if(recipe_.at_commit, backend); }

  void report(const Tally& tally, Report& report) const override {
    if (collector_) collector_->report(tally, "custom", report);
  }

 private:
  sim::Task fire_if(bool is_its_moment, Worker& backend) {
    return is_its_moment && backend.host().random.chance(recipe_.share) ? fire(backend)
                                                                        : sim::Task{};
  }

  sim::Task fire(Worker& backend) {
    using enum Recipe::Lock;
    backend.spend(Cause::kCustom, recipe_.cpu_ns);
    if (recipe_.lock == kSpin) {
      co_await spin_locks_.pass(backend, spin_lock_,
                                {.cause = Cause::kCustom, .work_ns = recipe_.hold_ns});
    } else if (recipe_.lock != kNone) {
      co_await backend.run();
      const LockMode mode = recipe_.lock == kShared ? LockMode::kShared : LockMode::kExclusive;
      co_await lwlock_.acquire(backend, mode);
      backend.spend(Cause::kCustom, recipe_.hold_ns);
      co_await backend.run();
      co_await lwlock_.release(backend);
    }
    if (recipe_.write_bytes > 0) {
      co_await backend.run();
      backend.touch(Cause::kCustom, file_inode_,
                    backend.sibling_slowdown() * recipe_.write_ns(backend.costs()),
                    recipe_.write_transfers(backend.costs()));
    }
    if (collector_) co_await collector_->send(backend, recipe_.send_bytes);
  }

  const Recipe& recipe_;
  const Workload& workload_;
  SpinLocks spin_locks_;
  SpinLock spin_lock_;
  LwLock lwlock_;
  sim::CacheLine file_inode_;
  std::optional<Collector> collector_;
};

class CustomFeature : public Feature {
 public:
  CustomFeature(const Scenario& scenario, const Setup& setup) : setup_(setup), recipe_(scenario) {
    const Workload& workload = setup.workload;
    if (recipe_.at_socket) firings_ = workload.is_bulk_load() ? 1 : 2;
    if (recipe_.at_commit) firings_ = workload.commits() / workload.statements_per_transaction();
    firings_ *= recipe_.share;
  }

  std::unique_ptr<Hooks> attach(Host& host) const override {
    return std::make_unique<CustomHooks>(recipe_, setup_, host);
  }

  void add_demand(const Load& load, Demand& demand) const override {
    if (firings_ == 0) return;
    demand.usage.cpu_ns[Cause::kCustom] += firings_ * load.slowdown * recipe_.cpu_ns;
    add_lock(load, demand);
    if (recipe_.write_bytes > 0) {
      const double turn_ns =
          (load.slowdown * recipe_.write_ns(load.costs)) +
          (recipe_.write_transfers(load.costs) * load.transfer_ns * load.other_share());
      const double utilization = load.statements_per_ns * firings_ * turn_ns * load.other_share();
      demand.usage.cpu_ns[Cause::kCustom] +=
          firings_ * (turn_ns + queue_wait_ns(turn_ns, utilization));
      demand.add_serial(firings_ * turn_ns, Cause::kCustom);
    }
    if (recipe_.send_bytes > 0) Collector::add_demand(load, firings_, Cause::kCustom, demand);
  }

  void report(const Load& load, Report& report) const override {
    if (recipe_.send_bytes > 0) Collector::report(load, firings_, "custom", report);
  }

  void finish_outcome(const Drive& /*drive*/, Outcome& outcome) const override {
    outcome.report.figures["custom_written_bytes_per_s"] =
        outcome.tps * setup_.workload.statements_per_transaction() * firings_ * recipe_.write_bytes;
  }

 private:
  void add_lock(const Load& load, Demand& demand) const {
    using enum Recipe::Lock;
    if (recipe_.lock == kNone) return;
    double hold_ns = load.slowdown * recipe_.hold_ns;
    if (recipe_.lock == kSpin) {
      hold_ns += (load.slowdown * load.costs.atomic_ns) + (load.transfer_ns * load.other_share());
      add_spinning(load,
                   {.hold_ns = hold_ns,
                    .hottest_per_statement = firings_,
                    .sum_of_squares = firings_ * firings_},
                   demand);
    } else {
      const double word_ns = add_lock_word(load, firings_, demand);
      demand.usage.cpu_ns[Cause::kCustom] += firings_ * word_ns;
      if (recipe_.lock == kExclusive) {
        const Holds holds{.per_statement = firings_, .ns = hold_ns + (word_ns * 2 / 3)};
        add_lwlock_waits(load, {.brief_shared = {}, .long_shared = {}, .exclusive = holds}, demand);
        demand.add_serial(holds.total_ns(), Cause::kLwLockWaits);
      }
    }
    demand.usage.cpu_ns[Cause::kCustom] += firings_ * hold_ns;
  }

  const Setup& setup_;
  Recipe recipe_;
  double firings_ = 1;  // For each statement.
};

}  // namespace

FeatureKind custom_feature_kind() {
  static constexpr std::array kParameters{&kFires,  &kRatio,      &kCpuNs,    &kLock,
                                          &kHoldNs, &kWriteBytes, &kSendBytes};
  return {.parameters = kParameters,
          .make = [](const Scenario& scenario, const Setup& setup,
                     const Context& /*context*/) -> std::unique_ptr<const Feature> {
            for (const Parameter* parameter : kParameters) {
              scenario.refuse_without(*parameter, kFires);
            }
            scenario.refuse_without(kHoldNs, kLock);
            if (scenario.text(kFires) == "never") return nullptr;
            return std::make_unique<CustomFeature>(scenario, setup);
          }};
}

}  // namespace pgstatsim
