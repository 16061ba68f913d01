#include "models/features/stat_statements/table/settled_table.h"

#include <bit>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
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

/// From so many calls in a pass on, their number is as good as normal.
constexpr double kMostCallsByGaps = 10;

/// An entry's hits, which come as a Poisson process.
struct Hits {
  double per_statement = 0;
  double gap = 1;  ///< From the last pass to the next hit, in mean gaps.

  /// Most entries are rare, and so take no draw.
  double calls_in(double statements, sim::Random& random) {
    gap -= per_statement * statements;
    if (gap >= 0) return 0;
    double calls = 0;
    if (const double mean = -gap; mean > kMostCallsByGaps) {
      calls = std::max(std::rint(boost::random::normal_distribution(mean, std::sqrt(mean))(random)),
                       0.0);
      gap = random.exponential(1);
      return 1 + calls;
    }
    for (; gap < 0; gap += random.exponential(1)) ++calls;
    return calls;
  }
};

/// Weights that change, and draws in proportion to them: a binary tree of sums. O(log n).
class WeightTree {
 public:
  explicit WeightTree(std::size_t count) : leaves_(std::bit_ceil(count)), sums_(2 * leaves_) {}

  double total() const { return sums_[1]; }

  void set(std::size_t index, double weight) {
    std::size_t node = leaves_ + index;
    sums_[node] = weight;
    for (; node > 1; node /= 2) sums_[node / 2] = weight += sums_[node ^ 1U];
  }

  /// O(n).
  template <typename WeightOf>
  void set_all(std::size_t count, WeightOf weight_of) {
    for (std::size_t index = 0; index < count; ++index) sums_[leaves_ + index] = weight_of(index);
    for (std::size_t node = leaves_ - 1; node > 0; --node) {
      sums_[node] = sums_[2 * node] + sums_[(2 * node) + 1];
    }
  }

  std::uint32_t draw(sim::Random& random) const {
    double point = random.uniform() * total();
    std::size_t node = 1;
    while (node < leaves_) {
      node *= 2;
      // Without a branch, which would be mispredicted.
      const auto goes_right = static_cast<std::size_t>(point >= sums_[node]) &
                              static_cast<std::size_t>(sums_[node + 1] > 0);
      point -= static_cast<double>(goes_right) * sums_[node];
      node += goes_right;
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
    reset_miss_rates();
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
      forget_victims();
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
    const auto bytes = static_cast<std::uint32_t>(group.text_bytes);
    const auto slot = group.counts_per_call > 0
                          ? table_.insert_counted(statement.key, bytes, group.counts_per_call)
                          : table_.insert(statement.key, bytes);
    if (slot >= hits_.size()) hits_.resize(slot + 1);
    hits_[slot] = {};
    if (group.counts_per_call > 0 && group.keys < kEndlessKeys) {
      const double rate = group.calls_per_statement / group.keys;
      hits_[slot] = {
          .per_statement = rate,
          .gap = (rate * (now_statements_ - last_pass_statements_)) + random_.exponential(1)};
    }
    ++entries_[statement.group];
    ++insertions_[statement.group];
    if (group.keys < kEndlessKeys) miss_rates_.set(statement.group, miss_rate(statement.group));
    if (table_.size() % kInsertionsBetweenInterruptChecks == 0) check_interrupt_();
  }

  void add_hits() {
    const double statements =
        now_statements_ - std::exchange(last_pass_statements_, now_statements_);
    for (EntryTable::Slot slot = 0; Hits& hits : hits_) {
      if (const double calls = hits.calls_in(statements, random_); calls > 0) {
        table_.count(slot, calls * groups_[group_of(table_.entries()[slot].key)].counts_per_call);
      }
      ++slot;
    }
  }

  void forget_victims() {
    for (const EntryTable::Slot slot : table_.free_slots()) {
      --entries_[group_of(table_.entries()[slot].key)];
    }
    reset_miss_rates();
  }

  void reset_miss_rates() {
    miss_rates_.set_all(groups_.size(), [this](std::size_t index) { return miss_rate(index); });
  }

  double miss_rate(std::size_t index) const {
    const KeyTraffic& group = groups_[index];
    return group.calls_per_statement * (group.keys - entries_[index]) / group.keys;
  }

  const std::vector<KeyTraffic>& groups_;
  const InterruptCheck& check_interrupt_;
  sim::Random random_;
  EntryTable table_;
  WeightTree miss_rates_;
  std::vector<double> entries_;
  std::vector<double> insertions_;
  std::vector<Hits> hits_;  // By slot.
  double now_statements_ = 0;
  double last_pass_statements_ = 0;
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
