#include <chrono>

#include "pybind/topics.h"

namespace py = pybind11;

pgstatsim::InterruptCheck pgstatsim::bindings::python_interrupt_check() {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL at every call would make threads wait for each other.
  return InterruptCheck([last = Clock::now()]() mutable {
    if (Clock::now() - last < std::chrono::milliseconds(50)) return;
    last = Clock::now();
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  });
}

PYBIND11_MODULE(_core, module) {
  using namespace pgstatsim::bindings;
  module.doc() = "The C++ core of pgstatsim. Its names are private, and may change.";
  module.attr("VERSION") = PGSTATSIM_VERSION;
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
  py::register_exception_translator([](std::exception_ptr error) {
    try {
      if (error) std::rethrow_exception(error);
    } catch (const pgstatsim::InputError& input_error) {
      const py::object message = py::bytes(input_error.what()).attr("decode")("utf-8", "replace");
      py::set_error(py::module_::import("pgstatsim.errors").attr("InputError"), message);
    }
  });
  bind_scenarios(module);
  bind_tables(module);
  bind_texts(module);
  bind_machines(module);
  bind_predictions(module);
  bind_timelines(module);
  bind_planning(module);
  bind_sweeps(module);
  bind_fitting(module);
  bind_noise(module);
  bind_probes(module);
}
