#include "analysis/predict/predict.h"
#include "models/features/list.h"
#include "pybind/topics.h"

namespace pgstatsim::bindings {

namespace py = pybind11;

namespace {

void bind_figures(py::module_& module) {
  py::class_<Figure>(module, "Figure")
      .def_readonly("name", &Figure::name)
      .def_property_readonly(
          "unit",
          [](const Figure& figure) { return kUnitNames.at(static_cast<std::size_t>(figure.unit)); })
      .def_readonly("meaning", &Figure::meaning)
      .def_readonly("is_whole", &Figure::is_whole)
      .def_readonly("is_internal", &Figure::is_internal)
      .def_property_readonly(
          "may_be_null", [](const Figure& figure) { return figure.if_absent == figures::kNull; })
      .def_property_readonly(
          "is_required",
          [](const Figure& figure) { return figure.if_absent == figures::kCannotBe; })
      .def_readonly("zero_if_given", &Figure::zero_if_given)
      .def_property_readonly("row", [](const Figure& figure) { return figure.text.row; })
      .def_property_readonly("phrase", [](const Figure& figure) { return figure.text.phrase; })
      .def_property_readonly("if_zero", [](const Figure& figure) { return figure.text.if_zero; });
  module.def("all_figures", &figures::all, py::return_value_policy::reference);
}

void bind_accounts(py::module_& module) {
  py::class_<Cause>(module, "Cause")
      .def_readonly("name", &Cause::name)
      .def_readonly("words", &Cause::words)
      .def_readonly("label", &Cause::label);
  module.def("all_causes", &all_causes, py::return_value_policy::reference);
  py::class_<Resource>(module, "Resource")
      .def_readonly("name", &Resource::name)
      .def_readonly("words", &Resource::words);
  module.def("all_resources", &all_resources, py::return_value_policy::reference);
  py::class_<FeatureRecord>(module, "Feature")
      .def_readonly("title", &FeatureRecord::title)
      .def_readonly("parameters", &FeatureRecord::parameters)
      .def_readonly("figures", &FeatureRecord::figures)
      .def_readonly("is_advisable", &FeatureRecord::is_advisable);
  module.def("all_features", &feature_records, py::return_value_policy::reference);
}

}  // namespace

void bind_predictions(py::module_& module) {
  bind_figures(module);
  bind_accounts(module);
  py::class_<Wait>(module, "Wait")
      .def_readonly("resource", &Wait::resource)
      .def_readonly("cause", &Wait::cause)
      .def_readonly("time_us", &Wait::time_us)
      .def_readonly("loss_points", &Wait::loss_points);
  py::class_<BillLine>(module, "BillLine")
      .def_readonly("feature", &BillLine::feature)
      .def_readonly("loss_points", &BillLine::loss_points)
      .def_readonly("time_us", &BillLine::time_us)
      .def_readonly("longest_pause_ms", &BillLine::longest_pause_ms)
      .def_readonly("pauses_per_s", &BillLine::pauses_per_s)
      .def_readonly("written_bytes_per_day", &BillLine::written_bytes_per_day);
  py::class_<Prediction>(module, "Prediction")
      .def_readonly("machine", &Prediction::machine)
      .def_readonly("evidence", &Prediction::evidence)
      .def_readonly("bottleneck", &Prediction::bottleneck)
      .def_readonly("figures", &Prediction::figures)
      .def_readonly("time_us", &Prediction::time_us)
      .def_readonly("loss_points", &Prediction::loss_points)
      .def_readonly("waits", &Prediction::waits)
      .def_readonly("bill", &Prediction::bill)
      .def_readonly("unknown", &Prediction::unknown)
      .def_readonly("warnings", &Prediction::warnings);
  module.def(
      "predict",
      [](const Scenario& scenario, Context context) {
        context.check_interrupt = python_interrupt_check();
        return predict_scenario(scenario, context);
      },
      py::call_guard<py::gil_scoped_release>());
}

}  // namespace pgstatsim::bindings
