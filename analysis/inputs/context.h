#pragma once

#include <map>
#include <memory>
#include <string>

#include "analysis/inputs/declarations.h"
#include "base/interrupt.h"
#include "base/memo.h"
#include "base/parameter.h"
#include "models/machine/catalog.h"
#include "pgstatsim/input_error.h"
#include "workloads/stated_plan.h"
#include "workloads/view_export.h"

namespace pgstatsim {

inline const MachineCatalog& shipped_machines() {
  static const MachineCatalog kShipped(all_costs());
  return kShipped;
}

/// What a prediction needs besides its scenario. The library opens no file: the caller reads those
/// that a scenario names, and puts them here under the same names.
struct Context {
  MachineCatalog machines = shipped_machines();
  std::map<std::string, std::shared_ptr<const ViewExport>> exports;
  std::map<std::string, ExportSigns> export_signs;
  std::map<std::string, InfoExport> infos;
  std::map<std::string, StatedPlan> plans;
  std::map<std::string, Overrides> settings;  ///< What a file says of other parameters.
  InterruptCheck check_interrupt;
  std::shared_ptr<Memo> memo = std::make_shared<Memo>();
};

}  // namespace pgstatsim
