// pg_stat_statements. Its parts are in models/pgss.

#include <array>

#include "models/features/list.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/report/scrapes.h"
#include "models/features/stat_statements/store/mean_store.h"
#include "models/features/stat_statements/store/shared_table.h"
#include "models/features/stat_statements/table/churn_model.h"

namespace pgstatsim {
namespace {

using namespace parameters;

class StatStatements : public Feature {
 public:
  StatStatements(const Scenario& scenario, const Setup& setup, const Context& context)
      : context_(context),
        module_(scenario, setup),
        churn_(*context.memo->recall("churn " + module_.traffic.fingerprint(),
                                     [this] { return pgss::expected_churn(module_.traffic); })),
        expected_(module_, churn_),
        scrapes_(scenario, module_, churn_) {}

  std::unique_ptr<Hooks> attach(Host& host) const override {
    const Setup& setup = module_.setup;
    if (setup.starts_empty) {
      return std::make_unique<pgss::ModuleHooks>(
          module_, pgss::SettledTable{.table = pgss::EntryTable(module_.max), .churn = churn_},
          host);
    }
    const auto settled = context_.memo->recall(
        "table " + std::to_string(setup.seed) + " " + module_.traffic.fingerprint(),
        [&] { return pgss::settle_table(module_.traffic, setup.seed, context_.check_interrupt); });
    return std::make_unique<pgss::ModuleHooks>(module_, *settled, host);
  }

  void add_demand(const Load& load, Demand& demand) const override {
    expected_.add_demand(load, demand);
  }
  void report(const Load& load, Report& report) const override { expected_.report(load, report); }
  void finish_outcome(const Drive& drive, Outcome& outcome) const override {
    scrapes_.add_to(drive, outcome);
  }

 private:
  const Context& context_;
  pgss::Module module_;
  pgss::Churn churn_;
  pgss::ExpectedCosts expected_;
  pgss::Scrapes scrapes_;
};

}  // namespace

FeatureKind stat_statements_kind() {
  static constexpr std::array kParameters{&kPreload,         &kMax,
                                          &kTrack,           &kTrackPlanning,
                                          &kTrackUtility,    &kTextStorage,
                                          &kScrapeIntervalS, &kScrapeAgents,
                                          &kShowtext,        &kWorkMemKb,
                                          &kDesign,          &kSampleRate,
                                          &kLockPartitions,  &kCounterFlushIntervalMs,
                                          &kTextLimitBytes};
  return {.parameters = kParameters,
          .advisable = kParameters,
          .make = [](const Scenario& scenario, const Setup& setup,
                     const Context& context) -> std::unique_ptr<const Feature> {
            if (scenario.is_on(kTrackPlanning) && !setup.rules.has_track_planning) {
              throw InputError("track_planning needs pg_version 13 or later, not " +
                               std::string(setup.rules.name));
            }
            if (!scenario.is_on(kPreload)) return nullptr;
            return std::make_unique<StatStatements>(scenario, setup, context);
          }};
}

}  // namespace pgstatsim
