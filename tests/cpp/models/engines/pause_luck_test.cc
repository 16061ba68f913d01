#include "models/engines/simulated/pause_luck.h"

#include <gtest/gtest.h>

#include <cmath>

#include "sim/random.h"

namespace pgstatsim {
namespace {

/// By Campbell's theorem, a pause that n arrivals fall into on average has a variance of n / 3.
TEST(PauseLuck, HasAMeanOfZeroAndTheVarianceOfAPoissonStream) {
  constexpr int kPauses = 4000;
  constexpr double kGapNs = 1000;
  for (const double arrivals : {0.3, 30.0}) {
    const sim::Duration length = sim::from_ns(arrivals * kGapNs);
    const sim::Duration period = length + sim::from_ns(20 * kGapNs);
    Episode episode{.cause = nullptr};
    PauseLuck luck({&episode}, 1 / kGapNs);
    sim::Random random(1, 0);
    sim::Time arrival{};
    double sum = 0;
    double squares = 0;
    for (int pause = 0; pause < kPauses; ++pause) {
      episode.last = {.start = pause * period, .length = length};
      while (arrival < (pause + 1) * period) {
        luck.expect(arrival += sim::from_ns(random.exponential(kGapNs)));
      }
      const double own = luck.take_until((pause + 1) * period);
      sum += own;
      squares += own * own;
    }
    EXPECT_NEAR(sum / kPauses, 0, 4 * std::sqrt(arrivals / 3 / kPauses));
    EXPECT_NEAR(squares / kPauses, arrivals / 3, 0.15 * arrivals / 3);
  }
}

}  // namespace
}  // namespace pgstatsim
