#pragma once

#include <algorithm>

#include "analysis/planning/pauses.h"
#include "analysis/predict/predict.h"

namespace pgstatsim::planning {

/// A feature besides pg_stat_statements that the server has on. Its name is the cause of its harms.
struct Monitor {
  std::string_view name;
  std::vector<Dial> dials;
  std::vector<const Doubt*> doubts;
};

/// A user's server as it is, and with changes. The statements' own work stays fixed.
class WhatIf {
 public:
  /// `context` must outlive it. `seen_tps` replaces the load that an export shows. Throws
  /// InputError.
  WhatIf(const Scenario& scenario, const Context& context,
         std::optional<double> seen_tps = std::nullopt);

  /// With its settings file and its symptoms applied, and with the load that its export shows.
  const Scenario& scenario() const { return scenario_; }

  /// As it was observed, if another load or machine is asked about.
  const std::optional<Scenario>& observed() const { return observed_; }

  const Context& context() const { return context_; }
  const Setup& setup() const { return setup_; }
  bool has_two_readings() const { return !anchor_.unknown.empty(); }
  bool is_work_measured() const { return anchor_.is_measured; }
  int max() const { return max_; }
  const std::optional<ExportedWorkload>& exported() const { return exported_; }

  const std::vector<Monitor>& monitors() const { return monitors_; }
  bool is_monitor(std::string_view cause) const {
    return std::ranges::count(monitors_, cause, &Monitor::name) > 0;
  }

  /// Only with an export.
  const ViewExport& rows() const { return exported_rows(scenario_, context_); }

  /// None if the server is only taken to work flat out.
  std::optional<double> load_tps() const;

  /// Whether nothing that was given shows if the table evicts, or how often.
  bool hides_evictions() const { return hides_evictions_; }

  /// Whether most rows of its export have no text.
  bool lacks_texts() const;

  /// The symptom from which the length of the texts was inferred, if any.
  const Parameter* source_of_text_size() const { return source_of_text_size_; }

  Prediction predicted(const Overrides& changes) const;

  /// By the analytic model.
  Prediction estimated(Overrides changes) const;

 private:
  void take_symptoms();
  void find_monitors();
  void take_load_from_export(std::optional<double> seen_tps);

  const Context& context_;
  Scenario scenario_;
  std::optional<Scenario> observed_;
  Anchor anchor_;
  Setup setup_;
  int max_ = 0;
  std::vector<Monitor> monitors_;
  std::optional<ExportedWorkload> exported_;
  bool hides_evictions_ = false;
  const Parameter* source_of_text_size_ = nullptr;
};

}  // namespace pgstatsim::planning
