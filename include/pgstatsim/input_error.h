#pragma once

#include <stdexcept>

namespace pgstatsim {

/// The user's input cannot be used. The message is one line that names the place and the cause.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace pgstatsim
