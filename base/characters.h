#pragma once

#include <algorithm>
#include <string>
#include <string_view>

/// Bytes of UTF-8. Unlike those of <cctype>, these do not depend on the locale.
namespace pgstatsim {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) >> 6U) != 2; }

constexpr bool has_only_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char byte) { return is_digit(byte); });
}

constexpr char to_lower(char byte) {
  return is_upper(byte) ? static_cast<char>(byte - 'A' + 'a') : byte;
}

inline std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) byte = to_lower(byte);
  return lower;
}

}  // namespace pgstatsim
