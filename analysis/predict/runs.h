#pragma once

#include <optional>

#include "analysis/predict/anchor.h"
#include "analysis/predict/full_load.h"

namespace pgstatsim {

/// An open load this close to capacity has no steady state worth simulating.
inline constexpr double kHighestUtilization = 0.98;

/// The runs of one prediction: at capacity, and at the scenario's load.
class Runs {
 public:
  struct Outcomes {
    Outcome base;
    Outcome candidate;
  };

  /// `context` must outlive it. Throws InputError.
  Runs(const Anchor& anchor, const Scenario& scenario, const Context& context,
       const Effort& effort);

  const FullLoad& capacity() const { return capacity_; }

  /// With all of the scenario's connections.
  const FullLoad& connected() const { return all_busy_ ? *all_busy_ : capacity_; }

  /// Whether a backlog, once there, would keep so many connections busy that it never clears.
  bool is_tipped() const { return is_tipped_; }

  /// Whether the load is more than the server manages while all connections take turns.
  bool needs_pool() const { return rate_tps_ && !can_take_turns(connected().candidate); }

  /// Runs both servers at the scenario's load.
  Outcomes shown() const;

 private:
  bool tips_over(double rate_tps);
  double assured_tps(const Configuration& server) const;
  Outcome at_load(const FullLoad::Server& connected, const FullLoad::Server& best) const;
  bool can_take_turns(const FullLoad::Server& connected) const;

  double work_scale_;
  std::optional<double> rate_tps_;  // As the models count it, without the anchor's factor.
  FullLoad capacity_;
  std::optional<FullLoad> all_busy_;  // Under a rate. It runs only if it may tip over.
  bool is_tipped_ = false;
};

}  // namespace pgstatsim
