#pragma once

#include "base/scenario.h"
#include "models/feature/outcome.h"
#include "models/features/stat_statements/module/module.h"

namespace pgstatsim::pgss {

/// Monitoring agents that read the view.
///
/// A read holds the shared lock while it copies every row. Hits pass it, but a client that misses
/// waits for its end. Reads are seconds apart and last thousands of statements, so their effect is
/// added to either model's outcome by formula.
class Scrapes {
 public:
  /// `module` must outlive it. `churn` is the analytic one.
  Scrapes(const Scenario& scenario, const Module& module, const Churn& churn);

  void add_to(const Drive& drive, Outcome& outcome) const;

 private:
  struct Read {
    double total_ns = 0;
    double hold_ns = 0;
    double temp_bytes = 0;
    double memory_bytes = 0;
  };

  Read read_of(const Report& table, double misses_per_ns) const;
  void add_lost_statistics(Report& report) const;
  void add_delays(const Read& read, double misses_per_ns, const Drive& drive,
                  Outcome& outcome) const;

  const Module& module_;
  std::optional<double> interval_s_;
  double agents_;
  bool shows_text_;
  double work_mem_bytes_;
  double mean_text_bytes_;
  double one_off_life_passes_;
};

}  // namespace pgstatsim::pgss
