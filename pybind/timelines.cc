#include "analysis/predict/timeline.h"
#include "models/features/stat_statements/module/accounts.h"
#include "pybind/topics.h"

namespace pgstatsim::bindings {

namespace py = pybind11;

void bind_timelines(py::module_& module) {
  module.attr("LONGEST_TIMELINE_MS") = kLongestTimelineMs;
  using Span = Timeline::Span;
  py::class_<Span>(module, "Span")
      .def_readonly("backend", &Span::backend)
      .def_readonly("start_ms", &Span::start_ms)
      .def_readonly("end_ms", &Span::end_ms)
      .def_property_readonly(
          "state",
          [](const Span& span) {
            return Activity::kStateNames.at(static_cast<std::size_t>(span.activity.state));
          })
      .def_property_readonly("cause", [](const Span& span) { return span.activity.cause->name; });
  py::class_<Timeline>(module, "Timeline")
      .def_readonly("spans", &Timeline::spans)
      .def_readonly("duration_ms", &Timeline::duration_ms)
      .def_readonly("pause_ms", &Timeline::pause_ms);
  py::class_<WatchedServer>(module, "WatchedServer")
      .def_readonly("timeline", &WatchedServer::timeline)
      .def_readonly("machine", &WatchedServer::machine)
      .def_readonly("cores", &WatchedServer::cores)
      .def_readonly("clients", &WatchedServer::clients)
      .def_readonly("warnings", &WatchedServer::warnings);
  module.def(
      "watch_server",
      [](const Scenario& scenario, bool around_compaction, std::optional<double> duration_ms,
         std::size_t most_backends, Context context) {
        context.check_interrupt = python_interrupt_check();
        return watch_server(scenario,
                            {.around = around_compaction ? &pgss::kCompaction : &pgss::kEviction,
                             .duration_ms = duration_ms,
                             .most_backends = most_backends},
                            context);
      },
      py::call_guard<py::gil_scoped_release>());
}

}  // namespace pgstatsim::bindings
