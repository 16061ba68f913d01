#include "analysis/planning/advise.h"
#include "pybind/topics.h"

namespace pgstatsim::bindings {
namespace {

namespace py = pybind11;
using namespace planning;

void bind_census(py::module_& module) {
  py::class_<FamilyFacts>(module, "FamilyFacts")
      .def_readonly("name", &FamilyFacts::name)
      .def_readonly("title", &FamilyFacts::title)
      .def_readonly("has_utilities", &FamilyFacts::has_utilities)
      .def_readonly("rewrite", &FamilyFacts::rewrite);
  module.attr("FAMILIES") = kFamilies;
  py::class_<FamilyShare>(module, "FamilyShare")
      .def_property_readonly("facts",
                             [](const FamilyShare& share) { return facts_of(share.family); })
      .def_readonly("entries", &FamilyShare::entries)
      .def_readonly("text_bytes", &FamilyShare::text_bytes)
      .def_readonly("recurring_queries", &FamilyShare::recurring_queries)
      .def_readonly("merged_from_version", &FamilyShare::merged_from_version)
      .def_readonly("miss_share", &FamilyShare::miss_share)
      .def_readonly("is_endless", &FamilyShare::is_endless);
  py::class_<Census>(module, "Census")
      .def_readonly("families", &Census::families)
      .def_readonly("entries", &Census::entries)
      .def_readonly("seen_calls", &Census::seen_calls)
      .def_readonly("all_calls", &Census::all_calls)
      .def_readonly("endless_share", &Census::endless_share)
      .def_readonly("endless_share_low", &Census::endless_share_low)
      .def_readonly("endless_share_high", &Census::endless_share_high)
      .def_readonly("is_partial", &Census::is_partial)
      .def_readonly("evictions_are_unknown", &Census::evictions_are_unknown);
}

void bind_parts(py::module_& module) {
  py::class_<Finding>(module, "Finding")
      .def_readonly("cause", &Finding::cause)
      .def_readonly("time_pct", &Finding::time_pct)
      .def_readonly("pause_ms", &Finding::pause_ms)
      .def_readonly("is_notable", &Finding::is_notable);
  py::class_<Remedy>(module, "Remedy")
      .def_readonly("action", &Remedy::action)
      .def_readonly("requires", &Remedy::takes)
      .def_readonly("changes", &Remedy::changes)
      .def_readonly("drawback", &Remedy::drawback)
      .def_readonly("prediction", &Remedy::prediction)
      .def_readonly("capacity_gain_pct", &Remedy::capacity_gain_pct);
  py::class_<TableSize>(module, "TableSize")
      .def_readonly("max", &TableSize::max)
      .def_readonly("prediction", &TableSize::prediction);
  py::class_<CoreCount>(module, "CoreCount")
      .def_readonly("cores", &CoreCount::cores)
      .def_readonly("baseline_tps", &CoreCount::baseline_tps)
      .def_readonly("tps", &CoreCount::tps);
}

}  // namespace

void bind_planning(py::module_& module) {
  bind_census(module);
  bind_parts(module);
  py::class_<Advice>(module, "Advice")
      .def_readonly("diagnosis", &Advice::diagnosis)
      .def_readonly("now", &Advice::now)
      .def_readonly("max", &Advice::max)
      .def_readonly("findings", &Advice::findings)
      .def_readonly("census", &Advice::census)
      .def_readonly("tracked_keys", &Advice::tracked_keys)
      .def_readonly("remedies", &Advice::remedies)
      .def_readonly("by_max", &Advice::by_max)
      .def_readonly("smallest_max", &Advice::smallest_max)
      .def_property_readonly("by_cores", [](const Advice& advice) { return advice.scaling.curve; })
      .def_property_readonly("knee", [](const Advice& advice) { return advice.scaling.knee; })
      .def_readonly("rate_tps", &Advice::rate_tps)
      .def_readonly("warnings", &Advice::warnings);
  module.def("longest_pause_ms", &longest_pause_ms);
  module.def(
      "advise",
      [](const Scenario& scenario, std::optional<double> loss_pct, std::optional<double> pause_ms,
         Context context) {
        context.check_interrupt = python_interrupt_check();
        return advise(scenario, {.loss_pct = loss_pct, .pause_ms = pause_ms}, context);
      },
      py::call_guard<py::gil_scoped_release>());
}

}  // namespace pgstatsim::bindings
