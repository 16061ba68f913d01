#pragma once

#include <memory>

#include "analysis/predict/configuration.h"

namespace pgstatsim {

/// A prediction's two servers, each working flat out.
struct FullLoad {
  struct Server {
    std::unique_ptr<const Configuration> configuration;
    Outcome outcome = {};
  };

  Server base;
  Server candidate;

  double tps_ratio() const { return candidate.outcome.tps / base.outcome.tps; }

  /// Runs those of the two that have no outcome yet.
  void run(double work_scale);
};

/// With every connection busy. Neither has run yet.
FullLoad with_all_busy(const Scenario& scenario, const Context& context, const Effort& effort,
                       Guess guess = Guess::kLikeliest);

/// At their capacity. Under a rate most connections may be idle, so each server gets the number of
/// busy ones that serves it best. Without one, all are busy. Neither has run yet.
FullLoad at_capacity(const Scenario& scenario, const Context& context, const Effort& effort,
                     double work_scale, Guess guess = Guess::kLikeliest);

}  // namespace pgstatsim
