#include "base/wording.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <locale>
#include <numeric>
#include <sstream>

#include "base/characters.h"

namespace pgstatsim {
namespace {

constexpr std::size_t kLongestQuote = 200;

/// Adding a letter is the cheapest slip, since people abbreviate.
constexpr std::size_t kCostOfAdding = 1;
constexpr std::size_t kCostOfChanging = 3;

char fold(char letter) { return letter == '-' ? '_' : to_lower(letter); }

/// Levenshtein's distance.
std::size_t edit_cost(std::string_view word, std::string_view candidate) {
  std::vector<std::size_t> costs(candidate.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : word.substr(0, kLongestQuote)) {
    std::size_t diagonal = costs[0];
    costs[0] += kCostOfChanging;
    for (std::size_t i = 1; i < costs.size(); ++i) {
      const std::size_t kept =
          diagonal + (fold(letter) == fold(candidate[i - 1]) ? 0 : kCostOfChanging);
      diagonal = costs[i];
      costs[i] = std::min({kept, costs[i] + kCostOfChanging, costs[i - 1] + kCostOfAdding});
    }
  }
  return costs.back();
}

}  // namespace

std::string nearest_name(std::string_view word, const std::vector<std::string>& candidates) {
  return *std::ranges::min_element(
      candidates, {}, [word](const std::string& candidate) { return edit_cost(word, candidate); });
}

bool is_slip_for(std::string_view word, std::string_view meant) {
  return edit_cost(word, meant) <= kCostOfChanging || (!word.empty() && meant.starts_with(word));
}

std::string quote(std::string_view text) {
  std::size_t length = std::min(text.size(), kLongestQuote);
  while (length < text.size() && !starts_character(text[length])) ++length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return shown.insert(0, 1, '\'').append(length < text.size() ? "...'" : "'");
}

std::string format_number(double value) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  if (std::abs(value) < 1000 || std::abs(value) > 1e18) {
    text.precision(4);
    text << value;
    return text.str();
  }
  std::string digits = std::to_string(std::llround(std::abs(value)));
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits.insert(0, value < 0 ? 1 : 0, '-');
}

std::string list_alternatives(const std::vector<std::string>& words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 == words.size() ? " or " : ", ";
    text += words[i];
  }
  return text;
}

std::string exact_number(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

}  // namespace pgstatsim
