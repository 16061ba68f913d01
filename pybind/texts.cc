#include "pybind/exports.h"
#include "pybind/topics.h"
#include "workloads/texts/export_texts.h"

namespace py = pybind11;

namespace pgstatsim::bindings {
namespace {

using texts::ExportTexts;
using texts::SqlParser;
using texts::TextFacts;

SqlParser parser_at(const std::array<std::uintptr_t, 4>& addresses) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): ctypes has loaded the library.
  const auto at = [&](std::size_t index) { return reinterpret_cast<void*>(addresses[index]); };
  return SqlParser({at(0), at(1), at(2), at(3)});
}

/// All facts as they lie in memory, a byte a row for its family and for being a utility statement,
/// and the number of texts that were guessed.
py::tuple finish_texts(ExportTexts& all, const std::vector<std::int64_t>& stored_bytes) {
  const std::vector<TextFacts> rows = all.finish(stored_bytes);
  std::string families;
  std::string are_utilities;
  for (const TextFacts& row : rows) {
    families += static_cast<char>(row.family);
    are_utilities += static_cast<char>(row.is_utility());
  }
  return py::make_tuple(
      py::bytes(reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(TextFacts)),
      py::bytes(families), py::bytes(are_utilities),
      std::ranges::count_if(rows, &TextFacts::is_guessed));
}

}  // namespace

void bind_texts(py::module_& module) {
  py::class_<SqlParser>(module, "SqlParser").def(py::init(&parser_at));
  py::class_<TextFacts>(module, "TextFacts")
      .def(py::init(&unpack_text_facts))
      .def_property_readonly("command",
                             [](const TextFacts& facts) {
                               return kCommandNames.at(static_cast<std::size_t>(facts.command));
                             })
      .def_readonly("nodes", &TextFacts::nodes)
      .def_readonly("constants", &TextFacts::constants)
      .def_readonly("listed_constants", &TextFacts::listed_constants)
      .def_readonly("tables", &TextFacts::tables)
      .def_readonly("joins", &TextFacts::joins)
      .def_readonly("ids", &TextFacts::ids)
      .def_readonly("skeleton", &TextFacts::skeleton)
      .def_readonly("noted_from_version", &TextFacts::noted_from_version)
      .def_readonly("is_prepared", &TextFacts::is_prepared);
  const py::class_<texts::DescribedTexts> opaque(module, "DescribedTexts");
  module.def(
      "describe_texts",
      [](const std::vector<std::string>& queries, bool question_marks, const SqlParser& parser) {
        return texts::DescribedTexts(queries, question_marks, parser);
      },
      py::call_guard<py::gil_scoped_release>());
  py::class_<ExportTexts>(module, "ExportTexts")
      .def(py::init<>())
      .def("add", &ExportTexts::add)
      .def("finish", &finish_texts);
}

}  // namespace pgstatsim::bindings
