#include "models/features/list.h"

namespace pgstatsim {

#define PGSTATSIM_FEATURE(name) \
  namespace name {              \
  FeatureRecord record();       \
  }
#include "models/features/list.inc"
#undef PGSTATSIM_FEATURE

const std::vector<FeatureRecord>& feature_records() {
  static const std::vector<FeatureRecord> kRecords{
#define PGSTATSIM_FEATURE(name) name::record(),
#include "models/features/list.inc"
#undef PGSTATSIM_FEATURE
  };
  return kRecords;
}

}  // namespace pgstatsim
