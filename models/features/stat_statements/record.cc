#include "models/features/stat_statements/module/costs.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/module/symptoms.h"
#include "models/features/stat_statements/report/figures.h"
#include "models/features/stat_statements/stat_statements.h"
#include "models/postgres/too_old.h"

namespace pgstatsim::pgss {

FeatureRecord record() {
  using namespace parameters;
  using namespace figures;
  return {.title = "pg_stat_statements",
          .parameters = {&kPreload,
                         &kMax,
                         &kTrack,
                         &kTrackPlanning,
                         &kTrackUtility,
                         &kTextStorage,
                         &kScrapeIntervalS,
                         &kScrapeAgents,
                         &kShowtext,
                         &kWorkMemKb,
                         &kResetIntervalS,
                         &kObservedEntries,
                         &kTableFull,
                         &kFloodedBy,
                         &kFloodPct,
                         &kObservedTextFileBytes,
                         &kObservedTempBytes,
                         &kObservedScrapeMs,
                         &kObservedStatementMs,
                         &kDesign,
                         &kSampleRate,
                         &kLockPartitions,
                         &kCounterFlushIntervalMs,
                         &kTextLimitBytes},
          .costs = {&kInstrumentNs,
                    &kColdHookSlowdown,
                    &kLookupNs,
                    &kPageWalkNs,
                    &kCountNs,
                    &kCounterTransfers,
                    &kNormalizeNs,
                    &kNormalizeNsPerByte,
                    &kNormalizeNsPerConstant,
                    &kInsertNs,
                    &kInsertTransfers,
                    &kColdMissSlowdown,
                    &kWarmStatements,
                    &kEvictionScanNs,
                    &kEvictionCompareNs,
                    &kEvictionTransfers,
                    &kCompactionNs,
                    &kCompactionEntryNs,
                    &kCompactionNsPerByte,
                    &kScrapeStartNs,
                    &kScrapeRowNs,
                    &kScrapeLoadNsPerByte,
                    &kScrapeTextNsPerByte,
                    &kSpillWriteNsPerByte,
                    &kSpillReadNsPerByte,
                    &kTruncateNsPerByte},
          .causes = {&causes::kClocks, &kHits, &kInsertions, &kTextWrites, &kEviction, &kCompaction,
                     &causes::kCacheMisses, &causes::kLwLockWaits, &causes::kSpinning, &kReaders},
          .resources = {&kTableLock, &kEntrySpinLock, &kTextFile, &kEntryLwLock, &kEntryAtomics,
                        &kEvictionPass},
          .figures = {&kMissRatio,
                      &kDeallocsPerS,
                      &kEvictionPauseMs,
                      &kDeallocs,
                      &kCompactionsPerS,
                      &kCompactionPauseMs,
                      &kCompactions,
                      &kResetPauseMs,
                      &kResetsPerS,
                      &kEntries,
                      &kSharedMemoryBytes,
                      &kTextFilePeakBytes,
                      &kTextFileGrowthBytesPerS,
                      &kDumpFileBytes,
                      &kScrapeMs,
                      &kScrapeStallMs,
                      &kScrapeTempBytesPerDay,
                      &kScrapeMemoryBytes,
                      &kScrapeTempBytes,
                      &kScrapesPerS,
                      &kRareQueryLifeS,
                      &kRareQuerySeenPct,
                      &kLostCallsPct,
                      &kLostTextPct,
                      &kStatsDelayMs},
          .is_advisable = true,
          .make = [](const FeatureInputs& inputs) -> std::unique_ptr<const Feature> {
            if (inputs.scenario.is_on(kTrackPlanning) && !inputs.setup.rules.has_track_planning) {
              refuse_too_old(inputs.scenario, inputs.scenario.name_of(kTrackPlanning), "13");
            }
            if (!inputs.scenario.is_on(kPreload)) return nullptr;
            return std::make_unique<StatStatements>(inputs);
          }};
}

}  // namespace pgstatsim::pgss
