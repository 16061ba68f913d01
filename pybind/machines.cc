#include "pybind/topics.h"

namespace pgstatsim::bindings {

namespace py = pybind11;

void bind_machines(py::module_& module) {
  py::class_<Cost>(module, "Cost")
      .def_readonly("name", &Cost::name)
      .def_readonly("unit", &Cost::unit)
      .def_readonly("meaning", &Cost::meaning)
      .def_readonly("is_cpu_time", &Cost::is_cpu_time)
      .def_property_readonly("prior", [](const Cost& cost) {
        using Prior = std::pair<double, std::string_view>;
        return cost.member == nullptr ? std::optional(Prior{cost.prior.value, cost.prior.source})
                                      : std::nullopt;
      });
  module.def("all_costs", &all_costs, py::return_value_policy::reference);

  py::class_<Machine>(module, "Machine")
      .def_readonly("name", &Machine::name)
      .def_readonly("description", &Machine::description)
      .def_readonly("evidence", &Machine::evidence)
      .def_readonly("vcpus", &Machine::vcpus)
      .def_readonly("threads_per_core", &Machine::threads_per_core)
      .def_readonly("vcpus_per_socket", &Machine::vcpus_per_socket)
      .def("cost", [](const Machine& machine, std::string_view name) {
        return machine.costs[find_cost(all_costs(), name)];
      });
  module.def("find_machine", [](const Context& context, const std::string& name) {
    return context.machines.find(name);
  });
  module.def("find_profile", [](const Context& context, const std::string& name) {
    return context.machines.profile(name);
  });
  module.def("shipped_machine_names", [] { return shipped_machines().shipped_names(); });
  module.def("shipped_machine_files", &shipped_machine_files);
}

}  // namespace pgstatsim::bindings
