#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pgstatsim::texts {

/// Without what psql and COPY's text format spell with a backslash.
std::string with_plain_spaces(std::string_view text);

/// Before version 10, a question mark stood for a constant.
std::string with_placeholders(std::string_view text);

/// Texts that may parse in place of one that did not, the likeliest first.
std::vector<std::string> mended_texts(const std::vector<std::string>& tokens);

}  // namespace pgstatsim::texts
