#include <atomic>
#include <tuple>

#include "analysis/predict/measured_figures.h"
#include "analysis/predict/sweep.h"
#include "base/parallel.h"
#include "pybind/topics.h"

namespace pgstatsim::bindings {
namespace {

namespace py = pybind11;

/// Plain values, so that they can be sent to other processes.
using AnchorValues =
    std::tuple<double, double, std::optional<double>, std::optional<double>, std::optional<double>,
               bool, bool, std::vector<double>, std::string, std::vector<std::string>>;
using PointValues =
    std::tuple<std::vector<double>, std::string, std::vector<std::string>, std::string>;

/// Signals reach only the main thread, which ends the others' work through this.
struct StopFlag {
  std::atomic<bool> is_set = false;
};

AnchorValues anchor_values(const Scenario& scenario, Context context) {
  context.check_interrupt = python_interrupt_check();
  const Anchor anchor = find_anchor(scenario, context);
  // This names every field, so that a new one cannot be left behind.
  const auto& [work_scale, tps_factor, outcome, distinct_ratio, wait_ms, load_tps, is_measured,
               is_state_known, other_work_scales, unknown, warnings] = anchor;
  return {work_scale,  tps_factor,     distinct_ratio,    wait_ms, load_tps,
          is_measured, is_state_known, other_work_scales, unknown, warnings};
}

Anchor anchor_of(const AnchorValues& values) {
  Anchor anchor;
  std::tie(anchor.work_scale, anchor.tps_factor, anchor.distinct_ratio, anchor.wait_ms,
           anchor.load_tps, anchor.is_measured, anchor.is_state_known, anchor.other_work_scales,
           anchor.unknown, anchor.warnings) = values;
  return anchor;
}

std::vector<PointValues> point_values(const AnchorValues& values, const Scenario& scenario,
                                      const std::vector<Overrides>& changes,
                                      const std::vector<std::string>& figures, Context context,
                                      const StopFlag& stop) {
  const OnOneCore on_one_core;  // A sweep has a thread for each.
  const Anchor anchor = anchor_of(values);
  context.check_interrupt = InterruptCheck([&stop] {
    if (stop.is_set) throw std::runtime_error("the sweep was stopped");
  });
  std::vector<PointValues> points;
  for (SweptPoint& point : sweep_points(anchor, scenario, changes, figures, context)) {
    points.emplace_back(std::move(point.figures), std::move(point.evidence),
                        std::move(point.warnings), std::move(point.error));
  }
  return points;
}

}  // namespace

void bind_sweeps(py::module_& module) {
  py::class_<StopFlag>(module, "StopFlag").def(py::init<>()).def("set", [](StopFlag& flag) {
    flag.is_set = true;
  });
  module.def("find_anchor", &anchor_values, py::call_guard<py::gil_scoped_release>());
  module.def("sweep_points", &point_values, py::call_guard<py::gil_scoped_release>());
}

}  // namespace pgstatsim::bindings
