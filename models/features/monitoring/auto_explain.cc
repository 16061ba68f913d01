// auto_explain. A sampled statement is timed, and with log_analyze so is each call of each node of
// its plan, however quick the statement turns out. One that reaches the threshold logs its plan.

#include "models/features/monitoring/shared/durations.h"
#include "models/features/monitoring/shared/plan_text.h"
#include "models/features/monitoring/shared/server_log.h"
#include "models/features/monitoring/shared/settings.h"
#include "models/features/monitoring/shared/timer.h"

namespace pgstatsim::auto_explain {
namespace {

using namespace monitoring;

constexpr Parameter kLoaded = library("auto_explain", "Whether auto_explain is loaded.");
constexpr Parameter kMinDuration =
    threshold("auto_explain_log_min_duration", "auto_explain.log_min_duration",
              "The plan of a statement that takes at least this long is logged. With -1, "
              "auto_explain does nothing.");
constexpr Parameter kSampleRate =
    sample_rate("auto_explain_sample_rate", "auto_explain.sample_rate", "1",
                "The share of the statements that auto_explain looks at.");
constexpr Parameter kAnalyze =
    on_or_off("auto_explain_log_analyze", "auto_explain.log_analyze", "off",
              "Whether the rows of every plan node are counted. That slows every sampled "
              "statement, even if its plan is not logged.");
constexpr Parameter kTiming = on_or_off("auto_explain_log_timing", "auto_explain.log_timing", "on",
                                        "With log_analyze, whether every plan node is timed too.");
constexpr Parameter kBuffers =
    on_or_off("auto_explain_log_buffers", "auto_explain.log_buffers", "off",
              "With log_analyze, whether the buffers of every plan node are counted too.");
constexpr Parameter kWal =
    on_or_off("auto_explain_log_wal", "auto_explain.log_wal", "off",
              "With log_analyze, whether the WAL of every plan node is counted too.");
constexpr Parameter kNested =
    on_or_off("auto_explain_log_nested_statements", "auto_explain.log_nested_statements", "off",
              "Whether auto_explain also looks at statements inside functions.");
constexpr Parameter kFormat = one_of("auto_explain_log_format", "auto_explain.log_format",
                                     "text|json|yaml|xml", "The format of the logged plans.");

constexpr Cause kExplainHooks{.name = "explain_hooks",
                              .words = "auto_explain's hooks and timer",
                              .label = "hooks of auto_explain"};
constexpr Cause kNodes{.name = "plan_nodes",
                       .words = "auto_explain's counting and timing of plan nodes",
                       .label = "counting plan nodes"};
constexpr Cause kTexts{.name = "logged_plans", .words = "printing plans for the log"};

constexpr Counter kLoggedBytes{"bytes of logged plans"};

/// "duration: 0.012 ms  plan:" and "Query Text: ", with their lines' ends and tabs.
constexpr double kHeadingBytes = 40;

/// From this version on it also prints the parameters, under a label that is a little longer.
constexpr int kFirstVersionWithParameters = 16;
constexpr double kLongerLabelBytes = 8;

PlanStyle style_of(const Scenario& scenario) {
  const bool analyzes = scenario.is_on(kAnalyze);
  return {.is_structured = scenario.text(kFormat) != "text",
          .has_rows = analyzes,
          .counters = {.time = analyzes && scenario.is_on(kTiming),
                       .buffers = analyzes && scenario.is_on(kBuffers),
                       .wal = analyzes && scenario.is_on(kWal)}};
}

class AutoExplain : public PerStatement {
 public:
  explicit AutoExplain(const FeatureInputs& inputs)
      : PerStatement(inputs.setup),
        min_duration_ms_(inputs.scenario.number(kMinDuration)),
        sample_rate_(min_duration_ms_ < 0 ? 0 : inputs.scenario.number(kSampleRate)),
        looks_at_nested_(inputs.scenario.is_on(kNested)),
        lacks_threshold_(!inputs.scenario.has(kMinDuration) &&
                         inputs.scenario.has_from_user(kLoaded.name)),
        style_(style_of(inputs.scenario)),
        module_(pgss::find_module(inputs.earlier)),
        log_(inputs.scenario, kLoggedBytes) {}

  std::string_view name() const override { return kLoaded.name; }
  Burden burden(const Outcome& outcome) const override { return log_.burden(outcome); }

  std::vector<const Doubt*> doubts() const override {
    if (sample_rate_ == 0) return {};
    return {&kPlanDoubt, &kDurationsDoubt};
  }

  void finish(const Drive& drive, Outcome& outcome) const override {
    log_.finish(statements_of(drive), messages(), outcome);
    if (!lacks_threshold_) return;
    outcome.report.warnings.emplace_back(
        "auto_explain does nothing until it has a threshold; give auto_explain_log_min_duration");
  }

  std::vector<Dial> dials() const override {
    std::vector<Dial> dials{{&kMinDuration, thresholds_from(min_duration_ms_ + 1),
                             "the plans of quicker statements are no longer logged"}};
    if (style_.counters.time)
      dials.push_back({&kTiming, {"off"}, "plans show each node's rows, but not its time"});
    dials.push_back({&kSampleRate, rates_below(sample_rate_),
                     "only that share of the slow statements has its plan logged"});
    if (looks_at_nested_)
      dials.push_back({&kNested, {"off"}, "statements inside functions are no longer explained"});
    if (style_.has_rows)
      dials.push_back({&kAnalyze, {"off"}, "plans show only the planner's estimates"});
    return dials;
  }

 private:
  double sampled_share(const Call& call) const {
    return call.group.has_plan() && (looks_at_nested_ || !call.group.is_nested) ? sample_rate_ : 0;
  }

  double logged_share(const Call& call) const {
    return sampled_share(call) * Duration::of_execution(call, setup()).share_from(min_duration_ms_);
  }

  MessagesOf messages() const { return std::bind_front(&AutoExplain::messages_of, this); }

  Messages messages_of(const Statements& statements, const Call& call) const {
    const double list_bytes = setup().rules.major >= kFirstVersionWithParameters
                                  ? parameter_list_bytes(call, setup())
                                  : 0;
    Messages logged;
    logged.add(logged_share(call), statements.chill(call, logged_share(call)),
               kHeadingBytes + sent_text_bytes(call, setup()) +
                   (list_bytes > 0 ? list_bytes + kLongerLabelBytes : 0) +
                   plan_text_bytes(plan_of(call, setup()), style_));
    return logged;
  }

  Steps steps(const Statements& statements) const override {
    Steps steps = log_.steps(statements, messages());
    steps.push_back(statements.compute(kExplainHooks, [&](const Call& call) {
      const double timers = is_timed_by(module_, call.index) ? 0 : sampled_share(call);
      return statements.hooks_ns(call) + (timers * statements.timer_ns(call));
    }));
    steps.push_back(statements.compute(kNodes, [&](const Call& call) {
      return style_.has_rows
                 ? sampled_share(call) * instrumenting_ns(statements, call, style_.counters)
                 : 0;
    }));
    steps.push_back(statements.compute(kTexts, [&](const Call& call) {
      return logged_share(call) * statements.chill(call, logged_share(call)) *
             plan_text_ns(statements.costs, plan_of(call, setup()), style_);
    }));
    return steps;
  }

  double min_duration_ms_;
  double sample_rate_;
  bool looks_at_nested_;
  bool lacks_threshold_;
  PlanStyle style_;
  const pgss::StatStatements* module_;
  ServerLog log_;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  if (!is_loaded(inputs.scenario, kLoaded)) return nullptr;
  return std::make_unique<AutoExplain>(inputs);
}

}  // namespace

FeatureRecord record() {
  return {.title = "auto_explain",
          .parameters = {&kLoaded, &kMinDuration, &kSampleRate, &kAnalyze, &kTiming, &kBuffers,
                         &kWal, &kNested, &kFormat},
          .costs = {&kExtensionHooksNs, &kStatementTimerNs, &kColdCodeSlowdown, &kChillingNs,
                    &kNodeSetupNs, &kNodeCallNs, &kNodeTimingNs, &kNodeBuffersNs, &kPlanTextNs,
                    &kPlanTextNodeNs},
          .causes = {&kExplainHooks, &kNodes, &kTexts},
          .is_advisable = true,
          .make = make};
}

}  // namespace pgstatsim::auto_explain
