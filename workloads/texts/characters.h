#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

/// Texts are in UTF-8.
namespace pgstatsim::texts {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) >> 6U) != 2; }

constexpr bool is_in_word(char byte) {
  return is_digit(byte) || is_upper(byte) || (byte >= 'a' && byte <= 'z') || byte == '_' ||
         static_cast<unsigned char>(byte) >= 0x80;
}

/// Of the word that `text` starts with, in bytes.
inline std::size_t word_length(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin());
}

inline std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

inline std::string_view first_characters(std::string_view text, std::size_t count) {
  if (text.size() <= count) return text;
  std::size_t end = 0;
  while (end < text.size() && !(starts_character(text[end]) && count-- == 0)) ++end;
  return text.substr(0, end);
}

inline std::string in_lower_case(std::string word) {
  for (char& byte : word) byte = is_upper(byte) ? static_cast<char>(byte - 'A' + 'a') : byte;
  return word;
}

inline std::uint32_t hash_of(std::string_view text) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
}

}  // namespace pgstatsim::texts
