#pragma once

#include "pybind/topics.h"
#include "workloads/view_export.h"

namespace pgstatsim::bindings {

/// `read` is an Export of readers/exports/export.py.
ViewExport entries_of(const pybind11::object& read);

}  // namespace pgstatsim::bindings
