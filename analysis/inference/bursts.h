#pragma once

#include "workloads/view_export.h"

/// Ids that are used a few times in a row and never again, such as a request's temporary table.
/// Their rows have several calls, and yet do not recur.
namespace pgstatsim::inference {

/// No id is taken for a burst that has more calls than this.
inline constexpr int kLongestBurst = 50;

/// Moves such rows out of `rows`, which are of one kind. Recurring queries give counts that fall
/// smoothly, and bursts give counts that end at a cliff.
ViewExport take_bursts(ViewExport& rows);

/// How long entries stay, in passes.
struct Stay {
  /// Of an entry with one call, were it not for `shortest`. Below zero, only those with more calls
  /// outlast a pass.
  double one_off = 0;
  double since_pass = 0;
  double shortest = 0;  ///< That time, or its mean where too few newcomers show it.
  double window = 0;

  double of(double calls) const;
};

/// The insertions in the window that rows of bursts stand for.
double burst_insertions(const ViewExport& bursts, const Stay& stay);

/// Endless queries with those insertions, and a few recurring ones for their other calls.
ViewExport entries_for_bursts(const ViewExport& bursts, const Stay& stay);

}  // namespace pgstatsim::inference
