#include "models/features/stat_statements/module/design.h"

#include <algorithm>

#include "models/features/stat_statements/module/parameters.h"
#include "pgstatsim/input_error.h"

namespace pgstatsim::pgss {

using namespace parameters;

Design::Design(const Scenario& scenario) {
  const std::vector<std::string> words = kDesign.words(scenario.text(kDesign));
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  // A design's own parameter turns it on too, unless the designs are named.
  const auto is_on = [&](std::string_view word, const Parameter& own) {
    return scenario.has(kDesign) ? has(word) : scenario.has(own);
  };
  is_redesign = has("pg20");
  for (const char* other : {"partitions", "entry_lwlock", "atomics", "skip_when_busy"}) {
    if (!is_redesign || !has(other)) continue;
    throw InputError("the design pg20 replaces the locks that " + std::string(other) +
                     " changes; give one of them");
  }
  if (is_on("sampling", kSampleRate)) sample_rate = scenario.number(kSampleRate);
  if (is_on("partitions", kLockPartitions)) {
    partitions = static_cast<std::uint32_t>(scenario.number(kLockPartitions));
  }
  if (is_redesign || is_on("local_counters", kCounterFlushIntervalMs)) {
    flush_interval_ns = 1e6 * scenario.number(kCounterFlushIntervalMs);
  }
  if (is_on("text_limit", kTextLimitBytes)) {
    text_limit_bytes = static_cast<std::uint32_t>(scenario.number(kTextLimitBytes));
  }
  if (has("entry_lwlock") && has("atomics")) {
    throw InputError("the designs entry_lwlock and atomics each replace the spinlock; give one");
  }
  if (has("entry_lwlock")) entry_lock = EntryLock::kLwLock;
  if (has("atomics")) entry_lock = EntryLock::kAtomics;
  skips_when_busy = has("skip_when_busy");
  is_stock = !is_redesign && sample_rate == 1 && partitions == 1 &&
             entry_lock == EntryLock::kSpinLock && !skips_when_busy && flush_interval_ns == 0 &&
             !text_limit_bytes;
}

}  // namespace pgstatsim::pgss
