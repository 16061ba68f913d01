#include <pybind11/functional.h>

#include "analysis/fit/cost_fit.h"
#include "analysis/fit/rivals.h"
#include "analysis/predict/model_error.h"
#include "pybind/topics.h"

namespace pgstatsim::bindings {
namespace {

namespace py = pybind11;

void bind_observations(py::module_& module) {
  py::class_<Observation>(module, "Observation")
      .def(py::init<std::vector<Scenario>, std::string, std::string, double, double, double, bool,
                    std::vector<Scenario>>());
  py::class_<Expectation>(module, "Expectation")
      .def_readonly("value", &Expectation::value)
      .def_readonly("prediction", &Expectation::prediction);
  module.def(
      "expect_all",
      [](const std::vector<Observation>& observations, Context context) {
        context.check_interrupt = python_interrupt_check();
        return expect_all(observations, context, {});
      },
      py::call_guard<py::gil_scoped_release>());
}

void bind_cost_fit(py::module_& module) {
  py::class_<Unknown>(module, "Unknown").def(py::init<std::vector<std::string>, double>());
  py::class_<FittedCosts>(module, "FittedCosts")
      .def_readonly("factors", &FittedCosts::factors)
      .def_readonly("log_covariance", &FittedCosts::log_covariance)
      .def_readonly("has_converged", &FittedCosts::has_converged)
      .def_readonly("predicted", &FittedCosts::predicted)
      .def_readonly("standard_errors", &FittedCosts::standard_errors);
  module.def(
      "fit_costs",
      [](std::string profile, std::vector<Unknown> unknowns, std::vector<Observation> observations,
         std::vector<std::vector<std::size_t>> left_out, int most_rounds, std::uint64_t statements,
         std::function<void(const std::string&)> report_progress, Context context) {
        context.check_interrupt = python_interrupt_check();
        return fit_costs({.profile = std::move(profile),
                          .unknowns = std::move(unknowns),
                          .observations = std::move(observations),
                          .left_out = std::move(left_out),
                          .most_rounds = most_rounds,
                          .effort = {.max_statements = statements},
                          .report_progress = std::move(report_progress)},
                         context);
      },
      py::call_guard<py::gil_scoped_release>());
}

void bind_scoring(py::module_& module) {
  py::class_<RivalRow>(module, "RivalRow").def(py::init<double, double, double, int>());
  module.def("predict_by_constant_cost", &predict_by_constant_cost);
  module.def("predict_by_scalability_law", &predict_by_scalability_law);
  py::class_<Residual>(module, "Residual").def(py::init<double, double, double>());
  module.def("estimate_model_error", [](const std::vector<Residual>& residuals, bool has_outliers) {
    const ModelError error = estimate_model_error(residuals, has_outliers);
    return std::pair{error.floor, error.slope};
  });
}

}  // namespace

void bind_fitting(py::module_& module) {
  bind_observations(module);
  bind_cost_fit(module);
  bind_scoring(module);
}

}  // namespace pgstatsim::bindings
