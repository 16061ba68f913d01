#include "models/resources/spinlock_crowd.h"

#include <gtest/gtest.h>

#include "models/resources/spinlock_fight.h"
#include "sim/random.h"

namespace pgstatsim {
namespace {

constexpr int kVcpus = 96;

Costs fighting_costs() {
  Costs costs;
  costs.spinner_transfers = 0.5;
  costs.pause_ns = 1e6;  // Nobody runs out of tries.
  return costs;
}

sim::Topology one_socket(int vcpus_per_complex) {
  return {.vcpus = kVcpus,
          .threads_per_core = 2,
          .vcpus_per_complex = vcpus_per_complex,
          .vcpus_per_socket = kVcpus,
          .sibling_transfer_ns = 60,
          .complex_transfer_ns = 60,
          .socket_transfer_ns = 60};
}

TEST(SpinLockFight, OnAMeshEveryCoreWithASpinnerTakesTheLine) {
  const std::vector<double> fight_ns =
      fight_ns_by_spinners(fighting_costs(), one_socket(kVcpus), kVcpus);
  EXPECT_EQ(fight_ns[0], 0);
  EXPECT_NEAR(fight_ns[1], 0.5 * 60, 0.2);
  EXPECT_NEAR(fight_ns[kVcpus], 0.5 * 60 * 48, 1e-6);
}

TEST(SpinLockFight, AComplexAsksOnceForAllItsCores) {
  // The holder's own eight cores, and five other complexes.
  EXPECT_NEAR(fight_ns_by_spinners(fighting_costs(), one_socket(16), kVcpus)[kVcpus],
              0.5 * 60 * (8 + 5), 1e-6);
}

/// A client for each vCPU, who passes a lock once between two pieces of work.
struct HotServer {
  int vcpus = kVcpus;
  double work_ns;
  double hold_ns;
  double fight_ns_per_spinner;

  SpinLockCrowd::LongRun long_run(double preemptions_per_ns = 0) const {
    const Costs costs = fighting_costs();
    std::vector<double> fight_ns;
    for (int spinners = 0; spinners <= vcpus; ++spinners)
      fight_ns.push_back(fight_ns_per_spinner * spinners);
    const Load calm{.costs = costs,
                    .clients = 1.0 * vcpus,
                    .vcpus = 1.0 * vcpus,
                    .statements_per_ns = calm_per_ns()};
    return SpinLockCrowd(
               calm, {.passes_per_statement = 1, .hold_ns = hold_ns},
               {.on_vcpu_ns = work_ns + hold_ns, .preemptions_per_ns = preemptions_per_ns},
               fight_ns)
        .long_run();
  }

  double calm_per_ns() const { return vcpus / (work_ns + hold_ns); }

  /// The same server, one hand-over after another, with no chain.
  double simulated_per_ns() const {
    constexpr int kPasses = 1'000'000;
    sim::Random random(1, 0);
    double elapsed_ns = 0;
    int waiting = 0;
    for (int pass = 0; pass < kPasses; ++pass) {
      if (waiting == 0) {
        elapsed_ns += random.exponential(work_ns / vcpus);
        waiting = 1;
      }
      const double turn_ns = hold_ns + (fight_ns_per_spinner * (waiting - 1));
      double at_ns = random.exponential(work_ns / (vcpus - waiting));
      while (at_ns < turn_ns && ++waiting < vcpus)
        at_ns += random.exponential(work_ns / (vcpus - waiting));
      elapsed_ns += turn_ns;
      --waiting;
    }
    return kPasses / elapsed_ns;
  }
};

/// The bound is the least error that intervals allow for in a hand-over's time.
TEST(SpinLockCrowd, IsWithinATenthOfAHandOverOfALongRun) {
  for (const double work_ns : {10'000, 14'000, 18'000, 20'000}) {
    const auto with_hand_overs_times = [&](double factor) {
      // On so few vCPUs, a run of a second goes back and forth between the states many times.
      return HotServer{.vcpus = 32,
                       .work_ns = work_ns,
                       .hold_ns = factor * 300,
                       .fight_ns_per_spinner = factor * 70};
    };
    const double simulated_per_ns = with_hand_overs_times(1).simulated_per_ns();
    EXPECT_LT(with_hand_overs_times(1.1).long_run().statements_per_ns, simulated_per_ns) << work_ns;
    EXPECT_GT(with_hand_overs_times(0.9).long_run().statements_per_ns, simulated_per_ns) << work_ns;
  }
}

TEST(SpinLockCrowd, IsCalmWithTimeToSpareAndCollapsedWithout) {
  HotServer server{.work_ns = 120'000, .hold_ns = 300, .fight_ns_per_spinner = 25};
  EXPECT_LT(server.long_run().states.collapsed_share, 0.01);
  server.work_ns = 40'000;
  EXPECT_GT(server.long_run().states.collapsed_share, 0.99);
  EXPECT_LT(server.long_run().statements_per_ns, server.calm_per_ns() / 3);
}

TEST(SpinLockCrowd, PreemptedHoldersBringOnTheCollapse) {
  const HotServer server{.work_ns = 72'000, .hold_ns = 100, .fight_ns_per_spinner = 25};
  EXPECT_GT(server.long_run(1e-5).states.collapsed_share,
            2 * server.long_run().states.collapsed_share);
}

}  // namespace
}  // namespace pgstatsim
