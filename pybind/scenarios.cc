#include <array>

#include "analysis/predict/workload_choice.h"
#include "base/scenario.h"
#include "base/wording.h"
#include "pybind/exports.h"
#include "pybind/topics.h"

namespace pgstatsim::bindings {
namespace {

namespace py = pybind11;

void bind_parameters(py::module_& module) {
  py::class_<Parameter>(module, "Parameter")
      .def_readonly("name", &Parameter::name)
      .def_property_readonly("kind",
                             [](const Parameter& parameter) {
                               constexpr std::array kNames{"integer", "number",   "switch",
                                                           "flag",    "choice",   "name",
                                                           "words",   "overrides"};
                               return kNames.at(static_cast<std::size_t>(parameter.kind));
                             })
      .def_readonly("unit", &Parameter::unit)
      .def_readonly("default_value", &Parameter::default_value)
      .def_readonly("default_rule", &Parameter::default_rule)
      .def_readonly("min", &Parameter::min)
      .def_readonly("max", &Parameter::max)
      .def_property_readonly("choices", &Parameter::choice_list)
      .def_readonly("setting", &Parameter::setting)
      .def_readonly("is_library", &Parameter::is_library)
      .def_readonly("help", &Parameter::help);
  module.def("all_parameters", &all_parameters, py::return_value_policy::reference);
  module.def(
      "find_parameter",
      [](std::string_view name) { return &find_parameter(all_parameters(), name); },
      py::return_value_policy::reference);
  module.def("split_overrides", &split_overrides);
  module.def("built_in_workloads", &built_in_workloads);
  module.def("default_max",
             [](const std::string& version) { return version_rules(version).default_max; });
  module.def("nearest_name", &nearest_name);
}

}  // namespace

void bind_scenarios(py::module_& module) {
  bind_parameters(module);
  py::class_<Scenario>(module, "Scenario")
      .def(py::init([] { return Scenario(all_parameters()); }))
      .def("set", &Scenario::set)
      .def("given", &Scenario::given);
  py::class_<Context>(module, "Context")
      .def(py::init<>())
      .def("add_export",
           [](Context& context, const std::string& name, const py::object& read) {
             context.exports[name] = std::make_shared<const ViewExport>(entries_of(read));
             const py::object signs = read.attr("signs");
             context.export_signs[name] = {
                 .is_picked = signs.attr("is_picked").cast<bool>(),
                 .reaches_its_limit = signs.attr("reaches_its_limit").cast<bool>(),
                 .shows_its_start = signs.attr("shows_its_start").cast<bool>()};
           })
      .def("add_info",
           [](Context& context, const std::string& name, double deallocs,
              std::optional<double> window_s, std::optional<double> kept_entries) {
             context.infos[name] = {
                 .deallocs = deallocs, .window_s = window_s, .kept_entries = kept_entries};
           })
      .def("add_plan",
           [](Context& context, const std::string& name, const py::object& read) {
             const auto number = [&](const char* field) { return read.attr(field).cast<double>(); };
             context.plans[name] = {
                 .size = {.nodes = number("nodes"),
                          .node_calls = number("node_calls"),
                          .predicates = number("predicates"),
                          .text_bytes = number("text_bytes"),
                          .depths = number("depths")},
                 .execute_ns = 1e6 * number("execution_ms"),
                 .blocks = read.attr("blocks").cast<std::optional<double>>(),
                 .file_calls = read.attr("file_calls").cast<std::optional<double>>()};
           })
      .def("add_settings", [](Context& context, const std::string& name,
                              Overrides settings) { context.settings[name] = std::move(settings); })
      .def("add_profile", [](Context& context, const std::string& name, std::string_view json) {
        context.machines.add_file(name, json);
      });
}

}  // namespace pgstatsim::bindings
