#include "models/features/stat_statements/module/accounts.h"

#include <algorithm>

namespace pgstatsim::pgss {

std::string explain_table_waits(const std::string& share_pct,
                                const Resource::PointsOfLoss& points) {
  const Cause* holder =
      std::max({&kInsertions, &kTextWrites, &kEviction, &kCompaction},
               [&](const Cause* one, const Cause* other) { return points(*one) < points(*other); });
  if (points(kInsertions) == 0) return {};
  return "The LWLock of pg_stat_statements: " + share_pct +
         "% of the loss is waiting for it, behind new queries that need it exclusively to add an "
         "entry. Their largest cost is " +
         std::string(holder->words) + ".";
}

}  // namespace pgstatsim::pgss
