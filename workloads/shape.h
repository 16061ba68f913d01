#pragma once

#include <algorithm>
#include <cmath>

namespace pgstatsim {

/// What a statement's costs grow with. Costs are linear in each, so a mean shape has the mean cost.
///
/// The default is the statement that a profile's costs are stated for: a select of four columns by
/// primary key. Names and bare lists are not counted as nodes.
struct Shape {
  static constexpr double kReferenceNodes = 13;

  /// An element of a list takes about this much of a text: "$123, ".
  static constexpr double kBytesPerListedConstant = 6;

  double nodes = kReferenceNodes;  ///< Of its raw parse tree.
  double constants = 1;            ///< Parameters too.
  double listed_constants = 0;     ///< Of those, the ones in lists that version 18 squashes.
  double tables = 1;
  double join_steps = 0;  ///< The joins of two sets of tables that the planner tries.

  double extra_nodes() const { return std::max(nodes - kReferenceNodes, 0.0); }

  /// Below the reference, a cost shrinks with the tree. Beyond it, each node adds its own.
  double cost_ns(double reference_ns, double node_ns) const {
    return (reference_ns * std::min(nodes / kReferenceNodes, 1.0)) + (node_ns * extra_nodes());
  }

  void add_listed_constants(double count) {
    nodes += count;
    constants += count;
    listed_constants += count;
  }

  /// Makes it the mean of itself and `other`, which counts for `share`.
  void blend(const Shape& other, double share) {
    for (double Shape::* part : {&Shape::nodes, &Shape::constants, &Shape::listed_constants,
                                 &Shape::tables, &Shape::join_steps}) {
      this->*part = std::lerp(this->*part, other.*part, share);
    }
  }
};

/// For tables that are joined in a chain. The planner searches at most eight at a time.
inline double join_steps_of(double joins) {
  constexpr double kMostJoinsAtOnce = 7;
  const auto of_one_search = [](double own) { return own * (own + 1) * (own + 2) / 6; };
  return (std::floor(joins / kMostJoinsAtOnce) * of_one_search(kMostJoinsAtOnce)) +
         of_one_search(std::fmod(joins, kMostJoinsAtOnce));
}

}  // namespace pgstatsim
