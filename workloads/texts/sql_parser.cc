#include "workloads/texts/sql_parser.h"

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "workloads/texts/characters.h"

namespace pgstatsim::texts {
namespace {

// The layouts of what libpg_query returns.
struct ParserError {
  const char* message;
  const char* function;
  const char* file;
  int line;
  int character;  ///< From 1; 0 if unknown.
};

struct ParseResult {
  const char* json;
  const char* log;
  const ParserError* error;
};

struct ScanResult {
  std::size_t size;
  const char* protobuf;
  const char* log;
  const ParserError* error;
};

template <typename Result, typename Argument>
Result call_library(void* function, Argument argument) {
  return reinterpret_cast<Result (*)(Argument)>(function)(argument);
}

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; !bytes.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

/// The message has a version and then its tokens, each of which has only numbers.
std::vector<std::string> tokens_in(std::string_view message, std::string_view text) {
  constexpr std::uint64_t kTagOfAToken = 0x12;
  constexpr std::uint64_t kTagOfItsStart = 0x08;
  constexpr std::uint64_t kTagOfItsEnd = 0x10;
  std::vector<std::string> tokens;
  while (!message.empty()) {
    const std::uint64_t tag = take_varint(message);
    const std::uint64_t size = take_varint(message);
    if (tag != kTagOfAToken) continue;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    for (std::string_view fields = message.substr(0, size); !fields.empty();) {
      const std::uint64_t field = take_varint(fields);
      const std::uint64_t value = take_varint(fields);
      if (field == kTagOfItsStart) start = value;
      if (field == kTagOfItsEnd) end = value;
    }
    message = message.substr(size);
    if (end <= start) continue;
    const std::string_view token = text.substr(start, end - start);
    if (!token.starts_with("/*") && !token.starts_with("--")) tokens.emplace_back(token);
  }
  return tokens;
}

/// As 'a', E'a' and $tag$ do.
bool starts_a_string(std::string_view text) {
  if (text.starts_with('$')) return text.substr(1 + word_length(text.substr(1))).starts_with('$');
  return text.starts_with('\'') || (word_length(text) == 1 && text.substr(1).starts_with('\''));
}

}  // namespace

std::optional<std::string> SqlParser::parse(const std::string& text) const {
  const auto result = call_library<ParseResult>(functions_.parse, text.c_str());
  std::optional<std::string> json;
  if (result.error == nullptr) json = result.json;
  call_library<void>(functions_.free_parse_result, result);
  return json;
}

std::vector<std::string> SqlParser::tokens_of(std::string text) const {
  for (bool ends_in_a_string = false;;) {
    const auto result = call_library<ScanResult>(functions_.scan, text.c_str());
    const bool is_read = result.error == nullptr;
    const std::string message = is_read ? std::string(result.protobuf, result.size) : "";
    const int bad_character = is_read ? 0 : result.error->character;
    call_library<void>(functions_.free_scan_result, result);
    if (is_read) {
      std::vector<std::string> tokens = tokens_in(message, text);
      if (ends_in_a_string) tokens.emplace_back("''");
      return tokens;
    }
    const auto good_characters = static_cast<std::size_t>(std::max(bad_character, 1) - 1);
    const std::size_t good_bytes =
        first_characters(text, std::min(good_characters, count_characters(text) - 1)).size();
    ends_in_a_string = starts_a_string(std::string_view(text).substr(good_bytes));
    text.resize(good_bytes);
  }
}

}  // namespace pgstatsim::texts
