#include "models/accounts/usage.h"

#include <limits>
#include <stdexcept>

namespace pgstatsim {

Usage::Usage() {
  constexpr std::size_t kUsualLines = 20;
  lines_.reserve(kUsualLines);
  lines_.push_back({.cause = &causes::kOwnWork});
}

Account Usage::open(const Cause& cause, const Resource* waited_for) {
  std::size_t index = 0;
  while (index < lines_.size() &&
         (lines_[index].cause != &cause || lines_[index].waited_for != waited_for)) {
    ++index;
  }
  if (index > std::numeric_limits<std::uint8_t>::max()) throw std::logic_error("too many accounts");
  if (index == lines_.size()) lines_.push_back({.cause = &cause, .waited_for = waited_for});
  return static_cast<Account>(index);
}

double Usage::asleep_ns(Resource::WaitEvent event) const {
  double total_ns = 0;
  for (const Line& one : lines_) {
    if (one.waited_for != nullptr && one.waited_for->wait_event == event) total_ns += one.asleep_ns;
  }
  return total_ns;
}

void Usage::add(const Usage& other, double weight) {
  for (const Line& theirs : other.lines_) {
    Line& own = line(*theirs.cause, theirs.waited_for);
    own.cpu_ns += weight * theirs.cpu_ns;
    own.asleep_ns += weight * theirs.asleep_ns;
  }
  active_ns += weight * other.active_ns;
}

void Usage::clear() {
  for (Line& one : lines_) one.cpu_ns = one.asleep_ns = 0;
  active_ns = 0;
}

double Usage::sum(double Line::* time_ns, const Cause* cause) const {
  double total_ns = 0;
  for (const Line& one : lines_) {
    if (cause == nullptr || one.cause == cause) total_ns += one.*time_ns;
  }
  return total_ns;
}

}  // namespace pgstatsim
