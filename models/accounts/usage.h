#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "models/accounts/resource.h"

namespace pgstatsim {

/// The place of a line in one Usage and its copies, so that the simulator books in O(1).
enum class Account : std::uint8_t { kOwnWork };

/// Where backends' time goes: a line for each cause, and one more for its waits on each resource.
class Usage {
 public:
  struct Line {
    const Cause* cause;
    const Resource* waited_for = nullptr;
    double cpu_ns = 0;
    double asleep_ns = 0;  ///< Until the backend runs again, as pg_stat_activity shows a wait.
  };

  Usage();

  /// Finds or adds the line. O(lines).
  Account open(const Cause& cause, const Resource* waited_for = nullptr);

  Line& operator[](Account account) { return lines_[static_cast<std::size_t>(account)]; }
  Line& line(const Cause& cause, const Resource* waited_for = nullptr) {
    return (*this)[open(cause, waited_for)];
  }
  const std::vector<Line>& lines() const { return lines_; }

  /// Of one cause, or of all.
  double cpu_ns(const Cause* cause = nullptr) const { return sum(&Line::cpu_ns, cause); }
  double asleep_ns(const Cause* cause = nullptr) const { return sum(&Line::asleep_ns, cause); }

  double asleep_ns(Resource::WaitEvent event) const;

  void add(const Usage& other, double weight);

  /// Zeroes every time, and keeps the accounts.
  void clear();

  double active_ns = 0;  ///< In state "active", asleep or not.

 private:
  double sum(double Line::* time_ns, const Cause* cause) const;

  std::vector<Line> lines_;
};

}  // namespace pgstatsim
