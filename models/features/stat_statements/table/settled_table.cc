#include "models/features/stat_statements/table/settled_table.h"

#include <bit>
#include <boost/random/poisson_distribution.hpp>
#include <utility>

#include "workloads/workload.h"

namespace pgstatsim::pgss {
namespace {

/// Usage remembers about 100 passes, so this many forget the empty start.
constexpr int kPasses = 300;
constexpr int kFewestPasses = 4;
constexpr int kFewestTrustedPasses = 60;
constexpr double kMostEntryVisits = 12e6;
constexpr std::uint64_t kStream = std::uint64_t{1} << 33U;
constexpr std::size_t kInsertionsBetweenInterruptChecks = 1U << 16U;

/// The passes before the last so many only forget the empty start.
constexpr int kPassesPerMeasuredPass = 3;
constexpr int kFewestMeasuredPasses = 2;

/// With so many calls in a pass, an entry is far from eviction, whatever the draw.
constexpr double kMostDrawnCalls = 1000;

/// Up to here, adding up gaps is quicker than setting up a distribution.
constexpr double kMostCallsByGaps = 10;

double draw_poisson(double mean, sim::Random& random) {
  if (mean > kMostDrawnCalls) return mean;
  if (mean > kMostCallsByGaps) return boost::random::poisson_distribution<int>(mean)(random);
  // Most entries are rare, and their first gap already ends beyond the pass.
  double calls = 0;
  while ((mean -= random.exponential(1)) > 0) ++calls;
  return calls;
}

/// Weights that change, and draws in proportion to them: a binary tree of sums. O(log n).
class WeightTree {
 public:
  explicit WeightTree(std::size_t count) : leaves_(std::bit_ceil(count)), sums_(2 * leaves_) {}

  double total() const { return sums_[1]; }

  void set(std::size_t index, double weight) {
    std::size_t node = leaves_ + index;
    sums_[node] = weight;
    for (node /= 2; node > 0; node /= 2) sums_[node] = sums_[2 * node] + sums_[(2 * node) + 1];
  }

  std::uint32_t draw(sim::Random& random) const {
    double point = random.uniform() * total();
    std::size_t node = 1;
    while (node < leaves_) {
      node *= 2;
      if (point >= sums_[node] && sums_[node + 1] > 0) point -= sums_[node++];
    }
    return static_cast<std::uint32_t>(node - leaves_);
  }

 private:
  std::size_t leaves_;
  std::vector<double> sums_;
};

class Settler {
 public:
  Settler(const Traffic& traffic, std::uint64_t seed, const InterruptCheck& check_interrupt)
      : groups_(traffic.groups),
        check_interrupt_(check_interrupt),
        random_(seed, kStream),
        table_(traffic.max),
        miss_rates_(groups_.size()),
        entries_(groups_.size()),
        insertions_(groups_.size()) {
    recount();
  }

  SettledTable hold_everything() && {
    for (std::uint32_t group = 0; group < groups_.size(); ++group) {
      if (groups_[group].calls_per_statement == 0) continue;
      for (std::uint64_t index = 0; static_cast<double>(index) < groups_[group].keys; ++index) {
        insert(make_statement(group, index));
      }
    }
    return {.table = std::move(table_),
            .churn = {.entries = entries_,
                      .insertions_per_statement = std::vector<double>(groups_.size())}};
  }

  SettledTable run(int passes) && {
    const int measured_passes = std::max(kFewestMeasuredPasses, passes / kPassesPerMeasuredPass);
    Churn churn{.entries = std::vector<double>(groups_.size()), .insertions_per_statement = {}};
    double measured_since = 0;
    for (int left = passes; left > 0; --left) {
      if (left == measured_passes) {
        std::ranges::fill(insertions_, 0);
        measured_since = now_statements_;
      }
      while (!table_.is_full()) insert_next_miss();
      add_hits();
      for (std::size_t group = 0; left <= measured_passes && group < groups_.size(); ++group) {
        churn.entries[group] += entries_[group] / measured_passes;
      }
      churn.repeated_share = table_.evict().repeated_share;
      recount();
      check_interrupt_();
    }
    for (const double insertions : insertions_) {
      churn.insertions_per_statement.push_back(insertions / (now_statements_ - measured_since));
    }
    return {.table = std::move(table_),
            .churn = std::move(churn),
            .is_settled = passes >= kFewestTrustedPasses};
  }

 private:
  void insert_next_miss() {
    // The mean gap, rather than a random one, keeps noise out of the miss ratio.
    now_statements_ += 1 / miss_rates_.total();
    const std::uint32_t group = miss_rates_.draw(random_);
    const auto keys = static_cast<std::uint64_t>(groups_[group].keys);
    Statement statement;
    do {
      statement = make_statement(group, random_.below(keys));
    } while (table_.find(statement.key) != EntryTable::kAbsent);
    insert(statement);
  }

  void insert(Statement statement) {
    const KeyTraffic& group = groups_[statement.group];
    const auto slot = table_.insert(statement.key, static_cast<std::uint32_t>(group.text_bytes));
    if (group.counts_per_call > 0) table_.count(slot, group.counts_per_call);
    if (slot >= credited_until_.size()) credited_until_.resize(slot + 1);
    credited_until_[slot] = now_statements_;
    ++entries_[statement.group];
    ++insertions_[statement.group];
    update_miss_rate(statement.group);
    if (table_.size() % kInsertionsBetweenInterruptChecks == 0) check_interrupt_();
  }

  void add_hits() {
    for (EntryTable::Slot slot = 0; slot < table_.entries().size(); ++slot) {
      const KeyTraffic& group = groups_[group_of(table_.entries()[slot].key)];
      if (group.counts_per_call == 0 || group.keys >= kEndlessKeys) continue;
      const double statements =
          now_statements_ - std::exchange(credited_until_[slot], now_statements_);
      const double calls =
          draw_poisson(statements * group.calls_per_statement / group.keys, random_);
      table_.count(slot, calls * group.counts_per_call);
    }
  }

  void recount() {
    std::ranges::fill(entries_, 0);
    for (const EntryTable::Entry& entry : table_.entries()) {
      entries_[group_of(entry.key)] += entry.is_live ? 1 : 0;
    }
    for (std::size_t group = 0; group < groups_.size(); ++group) update_miss_rate(group);
  }

  void update_miss_rate(std::size_t index) {
    const KeyTraffic& group = groups_[index];
    miss_rates_.set(index, group.calls_per_statement * (group.keys - entries_[index]) / group.keys);
  }

  const std::vector<KeyTraffic>& groups_;
  const InterruptCheck& check_interrupt_;
  sim::Random random_;
  EntryTable table_;
  WeightTree miss_rates_;
  std::vector<double> entries_;
  std::vector<double> insertions_;
  std::vector<double> credited_until_;
  double now_statements_ = 0;
};

}  // namespace

SettledTable settle_table(const Traffic& traffic, std::uint64_t seed,
                          const InterruptCheck& check_interrupt) {
  Settler settler(traffic, seed, check_interrupt);
  if (traffic.keys() <= traffic.max) return std::move(settler).hold_everything();
  return std::move(settler).run(
      std::clamp(static_cast<int>(kMostEntryVisits / traffic.max), kFewestPasses, kPasses));
}

}  // namespace pgstatsim::pgss
