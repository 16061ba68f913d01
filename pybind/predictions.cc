#include "analysis/predict/predict.h"
#include "pybind/topics.h"

namespace pgstatsim::bindings {

namespace py = pybind11;

void bind_predictions(py::module_& module) {
  py::class_<Prediction>(module, "Prediction")
      .def_readonly("machine", &Prediction::machine)
      .def_readonly("evidence", &Prediction::evidence)
      .def_readonly("bottleneck", &Prediction::bottleneck)
      .def_readonly("figures", &Prediction::figures)
      .def_readonly("time_us", &Prediction::time_us)
      .def_readonly("loss_points", &Prediction::loss_points)
      .def_readonly("warnings", &Prediction::warnings);
  module.attr("CAUSES") = kCauseNames;
  module.def(
      "predict",
      [](const Scenario& scenario, Context context) {
        context.check_interrupt = python_interrupt_check();
        return predict_scenario(scenario, context);
      },
      py::call_guard<py::gil_scoped_release>());
}

}  // namespace pgstatsim::bindings
