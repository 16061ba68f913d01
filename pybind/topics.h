#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "analysis/inputs/context.h"

namespace pgstatsim::bindings {

void bind_scenarios(pybind11::module_& module);
void bind_tables(pybind11::module_& module);
void bind_texts(pybind11::module_& module);
void bind_machines(pybind11::module_& module);
void bind_predictions(pybind11::module_& module);
void bind_timelines(pybind11::module_& module);
void bind_planning(pybind11::module_& module);
void bind_sweeps(pybind11::module_& module);
void bind_fitting(pybind11::module_& module);
void bind_noise(pybind11::module_& module);
void bind_probes(pybind11::module_& module);

/// A check for code that runs without the GIL. It throws once Python has a signal to raise.
InterruptCheck python_interrupt_check();

}  // namespace pgstatsim::bindings
