#include "base/table_rows.h"

#include <charconv>
#include <memory>

#include "base/characters.h"

namespace pgstatsim {
namespace {

/// Counts are kept in 64 bits with a sign.
constexpr double kTooLargeANumber = 0x1p63;

bool may_mark_thousands(std::string_view number, std::size_t point) {
  return number.front() != '0' && point <= 3 && number.size() == point + 4 &&
         has_only_digits(number.substr(point + 1));
}

/// From the opening quote at `at` to behind the closing one. Returns whether there is one.
bool copy_quoted(std::string_view record, std::size_t& at, char*& copy) {
  for (++at; at < record.size(); *copy++ = record[at++]) {
    if (record[at] != '"') continue;
    // Two quotes in a row stand for one.
    ++at;
    if (at == record.size() || record[at] != '"') return true;
  }
  return false;
}

}  // namespace

void TableRows::append(std::size_t line, const std::vector<std::string_view>& cells) {
  for (std::size_t index = 0; index < width_; ++index) {
    if (index < cells.size()) text_ += cells[index];
    ends_.push_back(text_.size());
  }
  lines_.push_back(line);
}

bool TableRows::append_if_plain(std::size_t line, std::string_view record, char separator,
                                std::size_t count_index) {
  if (record.ends_with('\n')) record.remove_suffix(1);
  const std::size_t ends_before = ends_.size();
  const bool is_plain = take_cells(record, separator) && ends_.size() == ends_before + width_ &&
                        has_only_digits(cell(size(), count_index));
  if (is_plain) {
    lines_.push_back(line);
  } else {
    ends_.resize(ends_before);
  }
  text_.resize(ends_.back());
  return is_plain;
}

/// It leaves the text too long.
bool TableRows::take_cells(std::string_view record, char separator) {
  const std::size_t last_end = ends_.size() + width_;
  text_.resize(text_.size() + record.size());
  char* const start = text_.data();
  char* copy = start + ends_.back();
  for (std::size_t at = 0; ends_.size() < last_end; ++at) {
    const char first = at < record.size() ? record[at] : separator;
    if (first == ' ' || (first == '"' && !copy_quoted(record, at, copy))) return false;
    while (first != '"' && at < record.size() && record[at] != separator) *copy++ = record[at++];
    ends_.push_back(static_cast<std::size_t>(copy - start));
    if (at == record.size()) return true;
    if (record[at] != separator) return false;
  }
  return false;
}

TableRows TableRows::only(const std::vector<std::size_t>& rows) const {
  TableRows kept(width_);
  std::vector<std::string_view> cells(width_);
  for (const std::size_t row : rows) {
    for (std::size_t index = 0; index < width_; ++index) cells[index] = cell(row, index);
    kept.append(lines_.at(row), cells);
  }
  return kept;
}

std::string_view TableRows::cell(std::size_t row, std::size_t index) const {
  const std::size_t place = (row * width_) + index;
  const std::size_t end = ends_.at(place + 1);
  return std::string_view(text_).substr(ends_[place], end - ends_[place]);
}

std::vector<std::string_view> TableRows::column(std::size_t index) const {
  std::vector<std::string_view> cells(size());
  for (std::size_t row = 0; row < size(); ++row) cells[row] = cell(row, index);
  return cells;
}

std::optional<TableRows::Numbers> TableRows::plain_numbers(std::size_t index,
                                                           bool are_whole) const {
  Numbers numbers{.values = std::vector<double>(size())};
  bool has_any_point = false;
  for (std::size_t row = 0; row < size(); ++row) {
    const std::string_view number = cell(row, index);
    if (number == "0") continue;
    if (!has_only_digits(are_whole ? number : number.substr(0, 1))) return std::nullopt;
    const char* const end = std::to_address(number.end());
    const auto [stop, error] =
        std::from_chars(std::to_address(number.begin()), end, numbers.values[row]);
    if (error != std::errc{} || stop != end || numbers.values[row] >= kTooLargeANumber) {
      return std::nullopt;
    }
    if (const std::size_t point = number.find('.'); point != std::string_view::npos) {
      has_any_point = true;
      numbers.has_decimal_point |= !may_mark_thousands(number, point);
    }
  }
  if (has_any_point && !numbers.has_decimal_point) return std::nullopt;
  return numbers;
}

}  // namespace pgstatsim
