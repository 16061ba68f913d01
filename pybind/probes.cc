#include "probes/probes.h"

#include "pybind/topics.h"

namespace pgstatsim::bindings {

void bind_probes(pybind11::module_& module) {
  using namespace probes;
  module.def("probe_load_latency_ns", &load_latency_ns);
  module.def("probe_line_transfer_ns", &line_transfer_ns);
  module.def("probe_atomic_ns", &atomic_ns);
  module.def("probe_pause_ns", &pause_ns);
  module.def("probe_clock_read_ns", &clock_read_ns);
  module.def("probe_sort_comparison_ns", &sort_comparison_ns);
  module.def("probe_system_call_ns", &system_call_ns);
  module.def("probe_hand_over_ns", &hand_over_ns);
  module.def("probe_append_ns", [](const std::string& path, std::size_t text_bytes) {
    const AppendTimes times = append_times(path, text_bytes);
    return std::pair{times.open_and_close_ns, times.write_ns};
  });
}

}  // namespace pgstatsim::bindings
