#include "models/features/stat_statements/stat_statements.h"

#include "models/features/stat_statements/module/costs.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/report/figures.h"
#include "models/features/stat_statements/report/resets.h"
#include "models/features/stat_statements/report/table_report.h"
#include "models/features/stat_statements/table/churn_model.h"

namespace pgstatsim::pgss {
namespace {

template <typename OfPath>
Amount by_path(const Module& module, OfPath of_path) {
  return Amount::by_index(module.setup.workload, [&](std::size_t group) {
    return static_cast<double>(std::invoke(of_path, module.paths[group]));
  });
}

}  // namespace

StatStatements::PathAmounts::PathAmounts(const Module& module)
    : stores_at_parse(by_path(module, &Path::stores_at_parse)),
      counts_plan(by_path(module, &Path::counts_plan)),
      counts_execution(by_path(module, &Path::counts_execution)),
      execution_timings(by_path(module, &Path::execution_timings)),
      usual_timings(by_path(module,
                            [](const Path& path) {
                              return std::max(1 - path.cold_share - path.warm_share, 0.0) *
                                     path.execution_timings;
                            })),
      cold_timings(by_path(
          module, [](const Path& path) { return path.cold_share * path.execution_timings; })),
      warm_timings(by_path(
          module, [](const Path& path) { return path.warm_share * path.execution_timings; })) {}

StatStatements::StatStatements(const FeatureInputs& inputs)
    : memo_(inputs.memo),
      check_interrupt_(inputs.check_interrupt),
      module_(inputs.scenario, inputs.setup),
      churn_(*memo_.recall("churn " + module_.traffic.fingerprint(),
                           [this] { return expected_churn(module_.traffic); })),
      steady_(module_, churn_),
      paths_(module_),
      mean_calls_(module_, 0),
      policies_(module_),
      scrapes_(inputs.scenario, module_, churn_),
      reset_interval_s_(inputs.scenario.given_number(parameters::kResetIntervalS)) {}

void StatStatements::write_steps(const Costs& costs, Script& script) const {
  const double timing_ns = timing_hooks_ns(module_.setup.rules, costs);
  const auto add_sampled = [&](Hook hook, Steps steps) {
    script.add(hook, Step{step::Sample{module_.design.sample_rate}, std::move(steps)});
  };

  add_sampled(Hook::kParse,
              steps_of(repeat(paths_.stores_at_parse, steps_of(store(Hook::kParse)))));
  add_sampled(Hook::kPlan,
              steps_of(repeat(paths_.counts_plan,
                              steps_of(read_clock(costs, kClockReadsPerTiming),
                                       compute(kHits, timing_ns), store(Hook::kPlan)))));
  add_sampled(
      Hook::kExecute,
      steps_of(read_clock(costs, kClockReadsPerTiming * paths_.execution_timings),
               compute(kHits, timing_ns * paths_.usual_timings),
               compute(kHits, timing_ns * (1 + costs[kColdHookSlowdown]) * paths_.cold_timings),
               compute(kHits, timing_ns * costs.warm_hook_share * paths_.warm_timings),
               repeat(paths_.counts_execution, steps_of(store(Hook::kExecute)))));
  if (module_.design.sample_rate < 1) {
    // A whole batch may pass without a statement that reaches the table.
    script.add(Hook::kExecute,
               call<SharedTable>(*this, [](SharedTable& table, Worker& backend, Statement) {
                 return table.stage_if_due(backend);
               }));
  }
  if (mean_calls_.stores > 0) {
    script.add(Hook::kOnAverage, policies_.store->on_average(mean_table(costs)));
  }
}

Step StatStatements::store(Hook hook) const {
  return call<SharedTable>(
      *this, [this, hook](SharedTable& table, Worker& backend, Statement statement) {
        const Path& path = module_.paths[statement.group];
        const bool stored_before = (hook != Hook::kParse && path.stores_at_parse) ||
                                   (hook == Hook::kExecute && path.counts_plan);
        if (!stored_before) table.note_draw(backend, statement);
        return policies_.store->store(
            table, backend,
            {.statement = statement, .counts = hook != Hook::kParse, .is_first = !stored_before});
      });
}

Step StatStatements::append_text(const Costs& costs, std::uint32_t text_bytes) const {
  const MeanTable mean = mean_table(costs);
  return call<SharedTable>(
      *this,
      [text_bytes](SharedTable& table, Worker& backend, Statement statement) {
        return table.append_text(backend, statement, text_bytes);
      },
      steps_of(Step{mean.lock(LockMode::kShared, step::Hold::Length::kLong),
                    mean.write_text(text_bytes)}));
}

MeanTable StatStatements::mean_table(const Costs& costs) const {
  return {.module = &module_,
          .steady = &steady_,
          .guard = policies_.entry_guard.get(),
          .costs = StepCosts(module_, steady_, costs),
          .calls = mean_calls_};
}

std::unique_ptr<Mechanism> StatStatements::start_mechanism(ResourceSet& resources) const {
  const Setup& setup = module_.setup;
  const auto start_from = [&](const SettledTable& start) {
    return std::make_unique<SharedTable>(module_, start, *policies_.entry_guard, resources);
  };
  if (setup.starts_empty) return start_from({.table = EntryTable(module_.max), .churn = churn_});
  return start_from(
      *memo_.recall("table " + std::to_string(setup.seed) + " " + module_.traffic.fingerprint(),
                    [&] { return settle_table(module_.traffic, setup.seed, check_interrupt_); }));
}

void StatStatements::report_on_average(Outcome& outcome) const {
  report_steady_state(module_, steady_, outcome);
}

Burden StatStatements::burden(const Outcome& outcome) const {
  using namespace figures;
  const Report& report = outcome.report;
  Burden burden{.written_bytes_per_s = report.of(kTextFileGrowthBytesPerS) +
                                       (report.of(kScrapeTempBytesPerDay) / kSecondsPerDay)};
  for (const auto& [per_s, ms] :
       {std::pair{&kDeallocsPerS, &kEvictionPauseMs},
        std::pair{&kCompactionsPerS, &kCompactionPauseMs}, std::pair{&kResetsPerS, &kResetPauseMs},
        std::pair{&kScrapesPerS, &kScrapeStallMs}}) {
    if (report.of(*per_s) < kRarestPausePerS || report.of(*ms) <= burden.pause_ms) continue;
    burden.pause_ms = report.of(*ms);
    burden.pauses_per_s = report.of(*per_s);
  }
  return burden;
}

void StatStatements::finish(const Drive& drive, Outcome& outcome) const {
  if (reset_interval_s_) add_resets(module_, *reset_interval_s_, outcome);
  scrapes_.add_to(drive, outcome);
}

const StatStatements* find_module(const Features& features) {
  for (const auto& feature : features) {
    if (const auto* found = dynamic_cast<const StatStatements*>(feature.get())) return found;
  }
  return nullptr;
}

}  // namespace pgstatsim::pgss
