#pragma once

#include <map>
#include <string>
#include <vector>

namespace pgstatsim {

/// Named results, and what the user should know about them.
struct Report {
  std::map<std::string, double> figures;  ///< Each name ends in its unit, or is a count.
  std::vector<std::string> warnings;      ///< Each says what to do.
};

}  // namespace pgstatsim
