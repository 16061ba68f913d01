#include "workloads/texts/mending.h"

#include <algorithm>
#include <span>

#include "workloads/texts/characters.h"

namespace pgstatsim::texts {
namespace {

/// A text that was cut in the middle of a clause is tried without so many of its last tokens.
constexpr std::size_t kMostDroppedTokens = 6;

std::string joined(std::span<const std::string> tokens) {
  std::string text;
  for (const std::string& token : tokens) text.append(token).push_back(' ');
  return text;
}

std::string closed(std::span<const std::string> tokens) {
  std::vector<std::string> closers;
  for (const std::string& written : tokens) {
    const std::string token = in_lower_case(written);
    if (token == "(") closers.emplace_back(")");
    if (token == "[") closers.emplace_back("]");
    if (token == "case") closers.emplace_back("end");
    if (!closers.empty() && token == closers.back()) closers.pop_back();
  }
  std::ranges::reverse(closers);
  return joined(tokens) + joined(closers);
}

bool is_placeholder(std::string_view token) {
  return token.starts_with('$') && has_only_digits(token.substr(1));
}

}  // namespace

std::string with_plain_spaces(std::string_view text) {
  std::string plain(text);
  std::size_t size = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = at + 1 < text.size() ? text[at + 1] : ' ';
    const bool is_spelt = text[at] == '\\' && (next == 'n' || next == 'r' || next == 't');
    plain[size++] = is_spelt || text[at] == '\0' ? '\n' : text[at];
    if (is_spelt) ++at;
  }
  plain.resize(size);
  return plain;
}

std::string with_placeholders(std::string_view text) {
  std::string replaced;
  for (const char& byte : text) replaced += byte == '?' ? " $1 " : std::string_view(&byte, 1);
  return replaced;
}

std::vector<std::string> mended_texts(const std::vector<std::string>& tokens) {
  const std::span<const std::string> all(tokens);
  std::vector<std::string> texts;
  // From version 17 a placeholder may stand where only a name or a string can: SAVEPOINT $1.
  if (!all.empty() && is_placeholder(all.back())) {
    for (const char* stand_in : {"placeholder", "''"}) {
      texts.push_back(joined(all.first(all.size() - 1)) + stand_in);
    }
  }
  // The last token of a cut text may be half a word.
  for (std::size_t dropped = 0; dropped < std::min(kMostDroppedTokens, all.size()); ++dropped) {
    texts.push_back(closed(all.first(all.size() - dropped)));
  }
  return texts;
}

}  // namespace pgstatsim::texts
