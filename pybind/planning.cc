#include "analysis/planning/screening.h"
#include "base/parallel.h"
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
      .def_readonly("is_read", &Census::is_read);
}

void bind_evidence(py::module_& module) {
  py::class_<Pause>(module, "Pause")
      .def_readonly("ms", &Pause::ms)
      .def_readonly("every_s", &Pause::every_s);
  py::class_<Harm>(module, "Harm")
      .def_readonly("name", &Harm::name)
      .def_readonly("cause", &Harm::cause)
      .def_readonly("unit", &Harm::unit)
      .def_readonly("value", &Harm::value)
      .def_readonly("severity", &Harm::severity)
      .def_readonly("every_s", &Harm::every_s)
      .def_readonly("is_read", &Harm::is_read);
  py::class_<Symptom>(module, "Symptom")
      .def_readonly("parameter", &Symptom::parameter)
      .def_readonly("observed", &Symptom::observed)
      .def_readonly("explained", &Symptom::explained)
      .def_readonly("verdict", &Symptom::verdict)
      .def_readonly("assumes_evictions", &Symptom::assumes_evictions);
  py::class_<Period>(module, "Period")
      .def_readonly("name", &Period::name)
      .def_readonly("seconds", &Period::seconds)
      .def_readonly("statements_per_s", &Period::statements_per_s)
      .def_readonly("deallocs", &Period::deallocs)
      .def_readonly("new_entries", &Period::new_entries)
      .def_readonly("is_judged", &Period::is_judged);
  py::class_<Grounds>(module, "Grounds")
      .def_readonly("knows_load", &Grounds::knows_load)
      .def_readonly("knows_machine", &Grounds::knows_machine)
      .def_readonly("knows_evictions", &Grounds::knows_evictions)
      .def_readonly("has_export", &Grounds::has_export)
      .def_readonly("lacks_texts", &Grounds::lacks_texts)
      .def_readonly("is_table_full", &Grounds::is_table_full)
      .def_readonly("sends_single_statements", &Grounds::sends_single_statements)
      .def_readonly("source_of_text_size", &Grounds::source_of_text_size)
      .def_readonly("version", &Grounds::version);
}

void bind_parts(py::module_& module) {
  py::class_<Finding>(module, "Finding")
      .def_readonly("cause", &Finding::cause)
      .def_readonly("time_pct", &Finding::time_pct)
      .def_readonly("pause_ms", &Finding::pause_ms)
      .def_readonly("is_notable", &Finding::is_notable);
  py::class_<Relief>(module, "Relief")
      .def_readonly("harm", &Relief::harm)
      .def_readonly("after", &Relief::after);
  py::class_<Remedy>(module, "Remedy")
      .def_readonly("unknown", &Remedy::unknown)
      .def_readonly("reliefs", &Remedy::reliefs)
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

/// The contexts must outlive the result.
Snapshots interruptible(Context& since_reset, std::optional<Context>& interval) {
  since_reset.check_interrupt = python_interrupt_check();
  if (interval) interval->check_interrupt = since_reset.check_interrupt;
  return {.since_reset = &since_reset, .interval = interval ? &*interval : nullptr};
}

void bind_screening(py::module_& module) {
  py::class_<Screening>(module, "Screening")
      .def_readonly("advice", &Screening::advice)
      .def_readonly("risk", &Screening::risk)
      .def_readonly("alert_deallocs_per_s", &Screening::alert_deallocs_per_s)
      .def_readonly("is_simulated", &Screening::is_simulated)
      .def_readonly("knows_work", &Screening::knows_work);
  py::class_<Glance>(module, "Glance")
      .def_readonly("risk", &Glance::risk)
      .def_readonly("capacity_loss_pct", &Glance::capacity_loss_pct)
      .def_readonly("load_factor_limit", &Glance::load_factor_limit);
  module.def(
      "screen",
      [](const Scenario& scenario, std::optional<double> loss_pct, double alert_loss_pct,
         Context since_reset, std::optional<Context> interval) {
        const OnOneCore on_one_core;  // A fleet has a thread for each.
        return screen(scenario, {.loss_pct = loss_pct, .pause_ms = std::nullopt}, alert_loss_pct,
                      interruptible(since_reset, interval));
      },
      py::call_guard<py::gil_scoped_release>());
  module.def(
      "glance",
      [](const Scenario& scenario, std::optional<double> loss_pct, const Context& context) {
        const OnOneCore on_one_core;
        return glance(scenario, {.loss_pct = loss_pct, .pause_ms = std::nullopt}, context);
      },
      py::call_guard<py::gil_scoped_release>());
}

}  // namespace

void bind_planning(py::module_& module) {
  bind_census(module);
  bind_evidence(module);
  bind_parts(module);
  py::class_<Advice>(module, "Advice")
      .def_readonly("diagnosis", &Advice::diagnosis)
      .def_readonly("now", &Advice::now)
      .def_readonly("present", &Advice::present)
      .def_readonly("max", &Advice::max)
      .def_readonly("harms", &Advice::harms)
      .def_readonly("symptoms", &Advice::symptoms)
      .def_readonly("gaps", &Advice::gaps)
      .def_readonly("grounds", &Advice::grounds)
      .def_readonly("periods", &Advice::periods)
      .def_readonly("periods_disagree", &Advice::periods_disagree)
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
  bind_screening(module);
  module.def("longest_pause", &longest_pause);
  module.def(
      "advise",
      [](const Scenario& scenario, std::optional<double> loss_pct, std::optional<double> pause_ms,
         Context since_reset, std::optional<Context> interval) {
        return advise(scenario, {.loss_pct = loss_pct, .pause_ms = pause_ms},
                      interruptible(since_reset, interval));
      },
      py::call_guard<py::gil_scoped_release>());
}

}  // namespace pgstatsim::bindings
