#include <gmock/gmock.h>

#include <set>
#include <stdexcept>
#include <string>

#include "sim/event_queue.h"
#include "sim/ring.h"
#include "sim/task.h"

namespace pgstatsim::sim {
namespace {

TEST(EventQueue, AgreesWithAMultiset) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed, 0);
    const double push_chance = 0.4 + 0.3 * random.uniform();
    EventQueue queue;
    std::multiset<std::pair<Time, std::uint64_t>> expected;
    for (int step = 0; step < 2000 || !expected.empty(); ++step) {
      if (expected.empty() || (step < 2000 && random.chance(push_chance))) {
        const auto [time, ticket] = *expected.emplace(random.below(50), random.below(4) << 62U);
        queue.push({time, ticket});
      } else {
        const Event event = queue.pop();
        ASSERT_EQ(std::pair(event.time(), event.ticket()), *expected.begin()) << "seed " << seed;
        expected.erase(expected.begin());
      }
      ASSERT_EQ(queue.empty(), expected.empty());
      ASSERT_EQ(queue.next_time(), expected.empty() ? Time::max() : expected.begin()->first);
    }
  }
}

TEST(Ring, KeepsItsOrderWhileItWrapsAndGrows) {
  Random random(1, 0);
  Ring<int> ring;
  int pushed = 0;
  int popped = 0;
  while (pushed < 2000) {
    if (ring.empty() || random.chance(0.6)) {
      ring.push(pushed++);
    } else {
      ASSERT_EQ(ring.pop(), popped++);
    }
    ASSERT_EQ(ring.empty(), pushed == popped);
  }
}

class Events : public testing::Test {
 protected:
  Task note_after(Process& process, int delay_ns, char name) {
    co_await process.delay(Duration{delay_ns});
    note(name);
  }

  Task note_twice(Process& process, int delay_ns, char name) {
    co_await note_after(process, delay_ns, name);
    co_await note_after(process, delay_ns, name);
  }

  Task note_when_woken(Process& process, char name) {
    for (;;) {
      co_await process.suspend();
      note(name);
    }
  }

  Task tick_for_ever(Process& process, Time stop_at) {
    for (;;) {
      co_await process.delay(Duration{1});
      if (process.now() == stop_at) simulation.stop();
    }
  }

  static Task throw_after(Process& process, int delay_ns) {
    if (delay_ns > 0) co_await process.delay(Duration{delay_ns});
    throw std::runtime_error("broken");
  }

  Task call_thrower(Process& process, int delay_ns) {
    co_await throw_after(process, delay_ns);
    note('x');
  }

  void note(char name) { notes += name + std::to_string(simulation.now().count()) + ' '; }

  Simulation simulation;
  Process first{simulation};
  Process second{simulation};
  Process third{simulation};
  std::string notes;
};

TEST_F(Events, FireByTimeAndThenInTheOrderSet) {
  const Task late = note_after(third, 9, 'a');
  const Task also_late = note_after(first, 9, 'b');
  const Task early = note_after(second, 2, 'c');
  simulation.run();
  EXPECT_EQ(notes, "c2 a9 b9 ");
}

TEST_F(Events, ADelayDoesNotOvertakeAnEarlierOneForTheSameTime) {
  const Task waiting = note_after(first, 10, 'a');
  const Task stepping = note_twice(second, 5, 'b');
  simulation.run();
  EXPECT_EQ(notes, "b5 a10 b10 ");
}

TEST_F(Events, AWakeUpCanBeReplacedOrCancelled) {
  const Task replaced = note_when_woken(first, 'a');
  const Task cancelled = note_when_woken(second, 'b');
  first.wake_at(Time{3});
  first.wake_at(Time{7});
  second.wake_at(Time{20});
  EXPECT_EQ(second.cancel_wake(), Duration{20});
  simulation.run();
  EXPECT_EQ(notes, "a7 ");
  EXPECT_EQ(simulation.now(), Time{7});
}

TEST_F(Events, ARunGoesOnWhereItWasStopped) {
  const Task ticking = tick_for_ever(first, Time{5});
  simulation.run();
  EXPECT_EQ(simulation.now(), Time{5});
  simulation.run(1);
  EXPECT_EQ(simulation.now(), Time{6});
}

// Callers check for Ctrl-C between bounded runs.
TEST_F(Events, ABoundedRunReturnsEvenIfOneProcessHasTheClockToItself) {
  constexpr Time kRunaway{10'000'000};
  const Task ticking = tick_for_ever(first, kRunaway);
  simulation.run(100);
  EXPECT_EQ(simulation.now(), Time{100});
}

TEST_F(Events, AnExceptionInATaskEndsTheRunAndItsCaller) {
  const Task failing = call_thrower(first, 5);
  const Task later = note_after(second, 6, 'a');
  const auto run = [this] { simulation.run(); };
  EXPECT_THAT(run, testing::ThrowsMessage<std::runtime_error>("broken"));
  EXPECT_THROW(run(), std::runtime_error);
  EXPECT_EQ(notes, "");
}

TEST_F(Events, AnExceptionBeforeTheFirstWaitEndsTheCallerToo) {
  const Task failing = call_thrower(first, 0);
  EXPECT_THROW(simulation.run(), std::runtime_error);
  EXPECT_EQ(notes, "");
}

}  // namespace
}  // namespace pgstatsim::sim
