#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pgstatsim {

/// Some rows of a table, to be taken a column at a time. The readers in Python decide what a file
/// is; this spares them an object for each of an export's millions of cells.
class TableRows {
 public:
  struct Numbers {
    std::vector<double> values;
    bool has_decimal_point = false;
  };

  explicit TableRows(std::size_t width) : width_(width) {}

  /// Cells beyond the width are dropped, and missing ones are empty.
  void append(std::size_t line, const std::vector<std::string_view>& cells);

  /// Adds `record` only if it is CSV as PostgreSQL writes it, has all cells, and has only digits
  /// in the cell at `count_index`. Such a line can be nothing but a row.
  bool append_if_plain(std::size_t line, std::string_view record, char separator,
                       std::size_t count_index);

  TableRows only(const std::vector<std::size_t>& rows) const;

  std::size_t size() const { return lines_.size(); }
  std::size_t size_bytes() const { return text_.size() + (sizeof(std::size_t) * ends_.size()); }

  /// Where each row starts in its file.
  const std::vector<std::size_t>& lines() const { return lines_; }

  std::vector<std::string_view> column(std::size_t index) const;

  /// Nothing unless all cells are as PostgreSQL prints numbers, with none of them negative. 1.234
  /// could also be a thousand and more, so it counts only beside a point that is beyond doubt.
  std::optional<Numbers> plain_numbers(std::size_t index, bool are_whole) const;

 private:
  std::string_view cell(std::size_t row, std::size_t index) const;
  bool take_cells(std::string_view record, char separator);

  std::size_t width_;
  std::string text_;
  std::vector<std::size_t> ends_{0};  // Of each cell in that text, after a zero.
  std::vector<std::size_t> lines_;
};

}  // namespace pgstatsim
