#pragma once

#include <cstdint>

#include "models/feature/feature.h"
#include "models/features/stat_statements/designs/policies.h"
#include "models/features/stat_statements/module/accounts.h"
#include "models/features/stat_statements/report/scrapes.h"

namespace pgstatsim::pgss {

/// pg_stat_statements. Its hooks are steps, and its store is a mechanism.
class StatStatements : public Feature {
 public:
  explicit StatStatements(const FeatureInputs& inputs);

  std::string_view name() const override { return kName; }

  void write_steps(const Costs& costs, Script& script) const override;
  void finish(const Drive& drive, Outcome& outcome) const override;
  Burden burden(const Outcome& outcome) const override;
  std::unique_ptr<Mechanism> start_mechanism(ResourceSet& resources) const override;
  void report_on_average(Outcome& outcome) const override;

  /// For a feature that keeps texts of its own with the entries, behind the same lock and in the
  /// same file.
  Step append_text(const Costs& costs, std::uint32_t text_bytes) const;
  const Module& module() const { return module_; }
  const Churn& churn() const { return churn_; }

 private:
  /// By group, what the paths say.
  struct PathAmounts {
    explicit PathAmounts(const Module& module);

    Amount stores_at_parse;
    Amount counts_plan;
    Amount counts_execution;
    Amount execution_timings;
    Amount usual_timings;
    Amount cold_timings;
    Amount warm_timings;
  };

  MeanTable mean_table(const Costs& costs) const;
  Step store(Hook hook) const;

  Memo& memo_;
  const InterruptCheck& check_interrupt_;
  Module module_;
  Churn churn_;  // By formula. The simulator settles a real table.
  SteadyState steady_;
  PathAmounts paths_;
  MeanCalls mean_calls_;
  Policies policies_;
  Scrapes scrapes_;
  std::optional<double> reset_interval_s_;
};

/// Null unless the module is among them.
const StatStatements* find_module(const Features& features);

}  // namespace pgstatsim::pgss
