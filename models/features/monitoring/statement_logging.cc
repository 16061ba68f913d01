// log_statement, and the logging of durations. Each step of the protocol is timed and judged on its
// own, so a prepared statement can make two messages, and one of the extended protocol three.

#include <algorithm>
#include <cmath>

#include "base/wording.h"
#include "models/features/monitoring/shared/durations.h"
#include "models/features/monitoring/shared/server_log.h"
#include "models/features/monitoring/shared/settings.h"

namespace pgstatsim::statement_logging {
namespace {

using namespace monitoring;

constexpr Parameter kLogStatement = one_of("log_statement", "log_statement", "none|ddl|mod|all",
                                           "Which statements are logged before they run.");
constexpr Parameter kMinDuration =
    threshold("log_min_duration_statement", "log_min_duration_statement",
              "A statement that takes at least this long is logged. It may have a unit, such as "
              "2s, and -1 is off.");
constexpr Parameter kMinDurationSample =
    threshold("log_min_duration_sample", "log_min_duration_sample",
              "Of the statements that take at least this long, a sample is logged. -1 is off.");
constexpr Parameter kStatementSampleRate =
    sample_rate("log_statement_sample_rate", "log_statement_sample_rate", "1",
                "The share of the statements beyond log_min_duration_sample that is logged.");
constexpr Parameter kTransactionSampleRate =
    sample_rate("log_transaction_sample_rate", "log_transaction_sample_rate", "0",
                "The share of transactions of which every statement is logged.");
constexpr Parameter kLogDuration =
    on_or_off("log_duration", "log_duration", "off",
              "Whether the duration of every statement is logged, without its text.");
constexpr Parameter kParameterMaxLength{
    .name = "log_parameter_max_length",
    .kind = Parameter::Kind::kInteger,
    .unit = "bytes",
    .default_value = "-1",
    .min = -1,
    .max = kLargestInteger,
    .help =
        "With 0, log messages leave out the values of bind parameters. Any other value is taken to "
        "log them whole.",
    .setting = "log_parameter_max_length"};

constexpr Cause kDurations{.name = "durations", .words = "timing statements for the log"};
constexpr Counter kLoggedBytes{"bytes of logged statements"};

/// "duration: 0.012 ms", and the labels before a text, such as "execute <unnamed>: ".
constexpr double kDurationBytes = 18;
constexpr double kGapBytes = 2;
constexpr double kSimpleLabelBytes = 11;
constexpr double kParseLabelBytes = 8;
constexpr double kBindLabelBytes = 7;
constexpr double kExecuteLabelBytes = 10;
constexpr double kUnnamedBytes = 9;
constexpr double kPreparedNameBytes = 4;

/// Binding a cached plan starts its executor, which is about so much of an execution by key.
constexpr double kBindShareOfExecution = 0.4;

constexpr int kFirstVersionToSample = 13;

/// While the others are sampled, statements that take so long are still all worth logging.
constexpr double kPlainlySlowMs = 1000;

bool changes_the_schema(const QueryGroup& group) {
  return group.command == Command::kUtility &&
         (group.family == Family::kOtherUtilities || group.family == Family::kOtherQueries ||
          group.family == Family::kTemporaryTables);
}

struct Rules {
  explicit Rules(const Scenario& scenario)
      : statement(scenario.text(kLogStatement)),
        min_duration_ms(scenario.number(kMinDuration)),
        min_sampled_ms(scenario.number(kMinDurationSample)),
        statement_rate(scenario.number(kStatementSampleRate)),
        transaction_rate(scenario.number(kTransactionSampleRate)),
        logs_all_durations(scenario.is_on(kLogDuration)),
        logs_parameters(scenario.number(kParameterMaxLength) != 0) {}

  bool takes_durations() const {
    return logs_all_durations || min_duration_ms >= 0 || min_sampled_ms >= 0 ||
           transaction_rate > 0;
  }

  bool logs_beforehand(const QueryGroup& group) const {
    if (statement == "all") return true;
    if (statement == "mod" && group.command == Command::kWrite) return true;
    return statement != "none" && changes_the_schema(group);
  }

  double slow_chance(const Duration& duration) const {
    const double surely = duration.share_from(min_duration_ms);
    const double perhaps = std::max(duration.share_from(min_sampled_ms) - surely, 0.0);
    return std::lerp(surely + (statement_rate * perhaps), 1.0, transaction_rate);
  }

  std::string statement;
  double min_duration_ms;
  double min_sampled_ms;
  double statement_rate;
  double transaction_rate;
  bool logs_all_durations;
  bool logs_parameters;
};

class StatementLogging : public PerStatement {
 public:
  StatementLogging(const FeatureInputs& inputs, Rules rules)
      : PerStatement(inputs.setup), rules_(std::move(rules)), log_(inputs.scenario, kLoggedBytes) {}

  std::string_view name() const override { return "statement_logging"; }
  Burden burden(const Outcome& outcome) const override { return log_.burden(outcome); }

  std::vector<const Doubt*> doubts() const override {
    if (rules_.min_duration_ms > 0 || rules_.min_sampled_ms > 0) return {&kDurationsDoubt};
    return {};
  }

  void finish(const Drive& drive, Outcome& outcome) const override {
    log_.finish(statements_of(drive), messages(), outcome);
  }

  std::vector<Dial> dials() const override {
    // No threshold or rate helps while another setting logs all statements.
    Overrides quieter;
    if (rules_.statement == "all" || rules_.statement == "mod")
      quieter.emplace_back(kLogStatement.name, "ddl");
    if (rules_.logs_all_durations) quieter.emplace_back(kLogDuration.name, "off");
    std::vector<Dial> dials;
    if (!quieter.empty() || rules_.min_duration_ms >= 0) {
      std::vector<std::string> thresholds = thresholds_from(rules_.min_duration_ms + 1);
      if (!quieter.empty() && rules_.min_duration_ms > 0)
        thresholds.insert(thresholds.begin(), std::to_string(std::llround(rules_.min_duration_ms)));
      dials.push_back(
          {&kMinDuration, thresholds, "quicker statements are no longer logged", quieter});
    }
    if (setup().rules.major >= kFirstVersionToSample) dials.push_back(sampling(quieter));
    dials.push_back({&kTransactionSampleRate, rates_below(rules_.transaction_rate),
                     "fewer transactions are logged"});
    return dials;
  }

 private:
  static bool is_sent(const Call& call) {
    return !call.group.is_nested && call.group.command != Command::kCopyData;
  }

  Steps steps(const Statements& statements) const override {
    Steps steps = log_.steps(statements, messages());
    if (!rules_.takes_durations()) return steps;
    steps.push_back(statements.compute(kDurations, [&](const Call& call) {
      const double protocol_steps = setup().protocol == Protocol::kSimple
                                        ? 1
                                        : 2 + static_cast<int>(setup().parses(call.group));
      return is_sent(call) ? protocol_steps * statements.costs.clock_read_ns : 0;
    }));
    return steps;
  }

  MessagesOf messages() const { return std::bind_front(&StatementLogging::messages_of, this); }

  Messages messages_of(const Statements& statements, const Call& call) const {
    Messages logged;
    if (!is_sent(call)) return logged;
    const bool is_simple = setup().protocol == Protocol::kSimple;
    const bool is_parsed = setup().parses(call.group);
    const double name_bytes = is_parsed ? kUnnamedBytes : kPreparedNameBytes;
    const double text_bytes = sent_text_bytes(call, setup()) + (is_simple ? 0 : name_bytes);
    const double list_bytes = rules_.logs_parameters ? parameter_list_bytes(call, setup()) : 0;
    const Phases& phases = call.phases;
    const auto add_duration = [&](const Duration& duration, double since_ns, double own_bytes,
                                  double detail_bytes) {
      const double chance = rules_.slow_chance(duration);
      const double chill = statements.chill(since_ns, rules_.logs_all_durations ? 1 : chance);
      logged.add(chance, chill, kDurationBytes + own_bytes, detail_bytes);
      if (rules_.logs_all_durations) logged.add(1 - chance, chill, kDurationBytes);
    };
    const auto own_work = [&](double ns) { return Duration::of_own_work(ns, setup()); };

    Duration last_step = Duration::of_execution(call, setup());
    if (is_simple) {
      last_step = last_step + own_work(phases.parse_ns + phases.plan_ns);
    } else {
      if (is_parsed) {
        add_duration(own_work(phases.parse_ns), phases.exchange_ns + phases.parse_ns,
                     kGapBytes + kParseLabelBytes + text_bytes, 0);
      }
      const double starting_ns = kBindShareOfExecution * setup().machine.costs.execute_ns;
      add_duration(own_work(phases.plan_ns + starting_ns),
                   is_parsed ? phases.plan_ns : phases.exchange_ns,
                   kGapBytes + kBindLabelBytes + text_bytes, list_bytes);
    }
    const double labelled_bytes = (is_simple ? kSimpleLabelBytes : kExecuteLabelBytes) + text_bytes;
    const double last_ns = is_simple ? phases.cpu_ns() : phases.execute_ns;
    if (rules_.logs_beforehand(call.group)) {
      logged.add(1, statements.chill(call), labelled_bytes, list_bytes);
      add_duration(last_step, last_ns, 0, 0);
    } else {
      add_duration(last_step, last_ns, kGapBytes + labelled_bytes, list_bytes);
    }
    return logged;
  }

  /// What is logged in full today becomes the part that is sampled.
  Dial sampling(Overrides with) const {
    const bool logs_all = !with.empty();
    const bool logs_quick = rules_.min_duration_ms >= 0 && rules_.min_duration_ms < kPlainlySlowMs;
    const bool samples = rules_.min_sampled_ms >= 0;
    if (!samples && (logs_all || logs_quick)) {
      with.emplace_back(kMinDurationSample.name,
                        exact_number(logs_all ? 0 : rules_.min_duration_ms));
    }
    if (logs_quick) with.emplace_back(kMinDuration.name, exact_number(kPlainlySlowMs));
    const double rate = samples ? rules_.statement_rate : 1;
    return {&kStatementSampleRate, rates_below(samples || !with.empty() ? rate : 0),
            "only a sample of the quicker statements is logged", std::move(with)};
  }

  Rules rules_;
  ServerLog log_;
};

std::unique_ptr<const Feature> make(const FeatureInputs& inputs) {
  Rules rules(inputs.scenario);
  if (rules.statement != "none" || rules.takes_durations()) {
    return std::make_unique<StatementLogging>(inputs, std::move(rules));
  }
  if (rules.statement_rate == 1 || !inputs.scenario.has_from_user(kStatementSampleRate.name))
    return nullptr;
  return without_effect(
      "log_statement_sample_rate has no effect while log_min_duration_sample is -1; give that too");
}

}  // namespace

FeatureRecord record() {
  return ServerLog::declared_in(
      {.title = "Statement logging",
       .parameters = {&kLogStatement, &kMinDuration, &kMinDurationSample, &kStatementSampleRate,
                      &kTransactionSampleRate, &kLogDuration, &kParameterMaxLength},
       .causes = {&kDurations},
       .is_advisable = true,
       .make = make});
}

}  // namespace pgstatsim::statement_logging
