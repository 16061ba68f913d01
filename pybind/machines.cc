#include "pybind/topics.h"

namespace pgstatsim::bindings {

namespace py = pybind11;

void bind_machines(py::module_& module) {
  py::class_<CostDeclaration>(module, "Cost")
      .def_readonly("name", &CostDeclaration::name)
      .def_readonly("unit", &CostDeclaration::unit)
      .def_readonly("meaning", &CostDeclaration::meaning)
      .def_readonly("is_cpu_time", &CostDeclaration::is_cpu_time);
  module.def("all_costs",
             [] { return std::vector(cost_declarations().begin(), cost_declarations().end()); });

  py::class_<Machine>(module, "Machine")
      .def_readonly("name", &Machine::name)
      .def_readonly("description", &Machine::description)
      .def_readonly("evidence", &Machine::evidence)
      .def_readonly("vcpus", &Machine::vcpus)
      .def_readonly("threads_per_core", &Machine::threads_per_core)
      .def_readonly("vcpus_per_socket", &Machine::vcpus_per_socket);
  module.def("find_machine", [](const Context& context, const std::string& name) {
    return context.machines.find(name);
  });
  module.def("shipped_machine_names", &MachineCatalog::shipped_names);
  module.def("shipped_machine_files", &shipped_machine_files);
}

}  // namespace pgstatsim::bindings
