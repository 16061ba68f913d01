#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "base/characters.h"

/// Texts are in UTF-8.
namespace pgstatsim::texts {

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

inline std::uint32_t hash_of(std::string_view text) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
}

}  // namespace pgstatsim::texts
