#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pgstatsim::texts {

/// PostgreSQL's own parser and scanner, from libpg_query. Threads may use it side by side, but each
/// takes one of the process's thousand keys for thread-local data, for good. So keep them few.
class SqlParser {
 public:
  /// Where the caller has loaded that library's functions of these names, with pg_query_ in front.
  struct Functions {
    void* parse;
    void* free_parse_result;
    void* scan;
    void* free_scan_result;
  };

  explicit SqlParser(const Functions& functions) : functions_(functions) {}

  /// The raw parse trees in JSON, or nothing if the text is not SQL.
  std::optional<std::string> parse(const std::string& text) const;

  /// Without comments, and up to the first thing that the scanner cannot read. A string that has no
  /// end becomes an empty one.
  std::vector<std::string> tokens_of(std::string text) const;

 private:
  Functions functions_;
};

}  // namespace pgstatsim::texts
