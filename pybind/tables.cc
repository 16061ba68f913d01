#include <algorithm>

#include "base/table_rows.h"
#include "pybind/topics.h"

namespace py = pybind11;

namespace pgstatsim::bindings {
namespace {

/// Takes rows from the start of `lines` for as long as they are plain. Returns the lines taken.
std::size_t append_plain_rows(TableRows& rows, const py::iterable& lines, std::size_t first_line,
                              char separator, std::size_t count_index) {
  std::size_t taken = 0;
  std::size_t seen = 0;
  std::string record;
  bool is_in_quotes = false;
  for (const py::handle line : lines) {
    const auto text = line.cast<std::string_view>();
    record += text;
    ++seen;
    if (std::ranges::count(text, '"') % 2 == 1) is_in_quotes = !is_in_quotes;
    if (is_in_quotes) continue;
    if (!rows.append_if_plain(first_line + taken, record, separator, count_index)) break;
    taken = seen;
    record.clear();
  }
  return taken;
}

py::object packed_numbers(const TableRows& rows, std::size_t index, bool are_whole) {
  const auto numbers = rows.plain_numbers(index, are_whole);
  if (!numbers) return py::none();
  const std::vector<double>& values = numbers->values;
  return py::make_tuple(
      py::bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)),
      numbers->has_decimal_point);
}

}  // namespace

void bind_tables(py::module_& module) {
  py::class_<TableRows>(module, "TableRows")
      .def(py::init<std::size_t>())
      .def("append", &TableRows::append)
      .def("append_plain", &append_plain_rows)
      .def("only", &TableRows::only)
      .def("__len__", &TableRows::size)
      .def("size_bytes", &TableRows::size_bytes)
      .def("lines", &TableRows::lines)
      .def("column", &TableRows::column)
      .def("plain_numbers", &packed_numbers);
}

}  // namespace pgstatsim::bindings
