#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/figure.h"

namespace pgstatsim {

/// Figures, and what the user should know about them.
class Report {
 public:
  double& operator[](const Figure& figure) { return figures_[&figure]; }

  /// Zero if nothing has set it.
  double of(const Figure& figure) const {
    const auto found = figures_.find(&figure);
    return found == figures_.end() ? 0 : found->second;
  }

  /// What the figures become when the same server does `factor` times as many transactions.
  void scale_throughput(double factor) {
    for (auto& [figure, value] : figures_) {
      if (figure->scaling == Figure::Scaling::kWithThroughput) value *= factor;
    }
  }

  void copy_figures_to(std::map<std::string, double>& by_name) const {
    for (const auto& [figure, value] : figures_) by_name[std::string(figure->name)] = value;
  }

  std::vector<std::string> warnings;  ///< Each says what to do.

 private:
  std::map<const Figure*, double> figures_;
};

}  // namespace pgstatsim
