#pragma once

#include "pybind/topics.h"
#include "workloads/texts/text_facts.h"
#include "workloads/view_export.h"

namespace pgstatsim::bindings {

/// `read` is an Export of readers/exports/export.py.
ViewExport entries_of(const pybind11::object& read);

/// Python keeps all rows' facts as bytes, which can be sent to another process.
texts::TextFacts unpack_text_facts(std::string_view packed, std::size_t row);

}  // namespace pgstatsim::bindings
