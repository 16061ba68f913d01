#include "models/engines/simulated/timeline.h"

#include <algorithm>
#include <numeric>

#include "models/engines/simulated/server.h"
#include "models/engines/simulated/simulate.h"

namespace pgstatsim {
namespace {

constexpr int kSamples = 4'000;
constexpr double kShareBeforeEpisode = 0.15;
constexpr double kPausesShown = 4;
constexpr double kStatementsShown = 8;
constexpr std::uint64_t kMostStatementsToWait = 200'000;
/// Beyond this mean interval, that wait could well pass without an episode.
constexpr double kRareIntervalStatements = 100'000;
constexpr std::uint64_t kStatementsBetweenLooks = 100;

/// What a run shows of where to look.
struct Sighting {
  Tally warm_up;
  sim::Time warm_at{};
  std::optional<Episode::Occurrence> episode = std::nullopt;
  bool is_staged = false;
};

Sighting run_past_episode(Server& server, const Setup& setup, const Cause* cause,
                          const InterruptCheck& check_interrupt) {
  Sighting sighting{
      .warm_up = server.run(kWarmUpBatches * batch_statements(setup), nullptr, check_interrupt),
      .warm_at = server.simulation().now()};
  const std::vector<Episode*> episodes = server.routines().episodes();
  const auto found = std::ranges::find(episodes, cause, &Episode::cause);
  if (found == episodes.end()) return sighting;

  Episode& episode = **found;
  const bool is_rare = episode.interval_statements > kRareIntervalStatements;
  // It waits for the episode to come by itself, and then as long again for a staged one.
  for (std::uint64_t waited = 0; waited < kMostStatementsToWait + kMostStatementsToWait;
       waited += kStatementsBetweenLooks) {
    if (waited == (is_rare ? 0 : kMostStatementsToWait)) {
      sighting.is_staged = episode.is_due = true;
    }
    server.run(kStatementsBetweenLooks, nullptr, check_interrupt);
    if (episode.last && episode.last->start >= sighting.warm_at) {
      sighting.episode = episode.last;
      break;
    }
  }
  return sighting;
}

double fitting_duration_ns(const Sighting& sighting, const Setup& setup) {
  const Tally& tally = sighting.warm_up;
  if (!sighting.episode) {
    return kStatementsShown * setup.clients * tally.elapsed_ns / tally.statements;
  }
  return std::max(kPausesShown * sim::to_ns(sighting.episode->length),
                  kStatementsShown * tally.usage.active_ns / tally.statements);
}

/// The first ones, and the one that does the episode.
std::vector<std::size_t> backends_to_watch(const Sighting& sighting, const Setup& setup,
                                           std::size_t most) {
  std::vector<std::size_t> backends(std::min(most, static_cast<std::size_t>(setup.clients)));
  std::iota(backends.begin(), backends.end(), 0);
  if (sighting.episode) backends.back() = std::max(backends.back(), sighting.episode->client);
  return backends;
}

/// A process that only looks, and so changes nothing in the run.
class Watcher : public sim::Process {
 public:
  Watcher(Server& server, const std::vector<std::size_t>& backends, sim::Time start,
          double duration_ns)
      : Process(server.simulation()) {
    for (const std::size_t backend : backends) {
      lanes_.push_back({.worker = &server.backend(backend)});
      lanes_.back().worker->keep_work_log();
    }
    life_ = watch(start, duration_ns / kSamples);
  }

  bool is_done() const { return life_.await_ready(); }

  std::vector<Timeline::Span> spans() const {
    std::vector<Timeline::Span> all;
    for (const Lane& lane : lanes_) all.insert(all.end(), lane.spans.begin(), lane.spans.end());
    return all;
  }

 private:
  struct Lane {
    Worker* worker = nullptr;
    std::vector<Timeline::Span> spans = {};
  };

  sim::Task watch(sim::Time start, double step_ns) {
    for (int sample = 0; sample < kSamples; ++sample) {
      co_await delay(start + sim::from_ns((sample + 0.5) * step_ns) - now());
      for (Lane& lane : lanes_) {
        const Activity activity = lane.worker->activity();
        if (lane.spans.empty() || lane.spans.back().activity != activity) {
          lane.spans.push_back({.backend = lane.worker->client,
                                .start_ms = sample * step_ns / 1e6,
                                .activity = activity});
        }
        lane.spans.back().end_ms = (sample + 1) * step_ns / 1e6;
      }
    }
  }

  std::vector<Lane> lanes_;
  sim::Task life_;
};

}  // namespace

Timeline record_timeline(const Setup& setup, const Features& features, const Drive& drive,
                         const TimelineRequest& request, const InterruptCheck& check_interrupt) {
  const Sighting sighting = [&] {
    Server scout(setup, features, drive);
    return run_past_episode(scout, setup, request.around, check_interrupt);
  }();
  const double duration_ns = request.duration_ms ? 1e6 * *request.duration_ms
                                                 : std::min(fitting_duration_ns(sighting, setup),
                                                            1e6 * kLongestTimelineMs);
  Timeline timeline{.spans = {}, .duration_ms = duration_ns / 1e6, .pause_ms = std::nullopt};
  sim::Time start = sighting.warm_at;
  if (sighting.episode) {
    start = std::max(sim::Time{},
                     sighting.episode->start - sim::from_ns(kShareBeforeEpisode * duration_ns));
    timeline.is_pause_early = sighting.is_staged;
    timeline.pause_ms = sim::to_ns(sighting.episode->length) / 1e6;
  }

  Server server(setup, features, drive);
  const Watcher watcher(server, backends_to_watch(sighting, setup, request.most_backends), start,
                        duration_ns);
  run_past_episode(server, setup, request.around, check_interrupt);
  while (!watcher.is_done()) server.run(kStatementsBetweenLooks, nullptr, check_interrupt);
  timeline.spans = watcher.spans();
  return timeline;
}

}  // namespace pgstatsim
