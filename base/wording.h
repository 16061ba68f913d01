#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pgstatsim {

/// The candidate that is fewest typing slips away from `word`. There must be one.
std::string nearest_name(std::string_view word, const std::vector<std::string>& candidates);

/// Whether `word` is `meant` with one wrong letter, or cut short.
bool is_slip_for(std::string_view word, std::string_view meant);

/// A user's text in quotes, shortened and on one line.
std::string quote(std::string_view text);

/// A number for a message: whole with thousands separators from 1,000 on, else to four digits.
std::string format_number(double value);

/// "a, b or c".
std::string list_alternatives(const std::vector<std::string>& words);

/// With the digits that read back as the same number.
std::string exact_number(double value);

}  // namespace pgstatsim
