#include "models/features/monitoring/shared/server_log.h"

#include <algorithm>
#include <cmath>

#include "models/features/monitoring/shared/costs.h"
#include "models/features/monitoring/shared/settings.h"
#include "models/resources/shared_file.h"

namespace pgstatsim::monitoring {
namespace {

constexpr Parameter kLoggingCollector =
    on_or_off("logging_collector", "logging_collector", "off",
              "Whether log messages go through a pipe to the logging collector. If not, each "
              "backend appends to the log file itself.");
constexpr Parameter kLogDestination{.name = "log_destination",
                                    .kind = Parameter::Kind::kWords,
                                    .default_value = "stderr",
                                    .choices = "stderr|csvlog|jsonlog|syslog|eventlog",
                                    .help = "The log's formats, such as stderr+csvlog.",
                                    .setting = "log_destination"};
constexpr Parameter kLogLinePrefixBytes{
    .name = "log_line_prefix_bytes",
    .kind = Parameter::Kind::kInteger,
    .unit = "bytes",
    .default_value = "36",
    .max = 100'000,
    .help = "The length of log_line_prefix once it is filled in. A settings file supplies it."};

constexpr Cost kLogMessageNs =
    cpu_cost("log_message_ns", "ns", "Making a log message, with its prefix.", {1200, kOnIceLake});
constexpr Cost kLogNsPerByte = cpu_cost(
    "log_ns_per_byte", "ns/byte", "Copying a byte of a log message's text.", {4.8, kOnIceLake});
constexpr Cost kLogFieldsNsPerByte = cpu_cost(
    "log_fields_ns_per_byte", "ns/byte",
    "What csvlog and jsonlog add for each byte, to write fields and escapes.", {3, kOnIceLake});
constexpr Cost kPipeWriteNs =
    cpu_cost("pipe_write_ns", "ns",
             "Writing a chunk to the logging collector's pipe, in the kernel.", {800});
constexpr Cost kPipeReadNs = cpu_cost(
    "pipe_read_ns", "ns", "The logging collector's work to poll its pipe and read from it once.",
    {3800, kOnIceLake});

constexpr Cause kLogMessages{.name = "log_messages", .words = "making log messages"};
constexpr Cause kLogWrites{.name = "log_writes", .words = "writing the log", .lead = "The log"};

constexpr Resource kLogFile{.name = "log_file", .words = "the log file", .cause = &kLogWrites};
constexpr Resource kLogPipe{
    .name = "log_pipe", .words = "the logging collector's pipe", .cause = &kLogWrites};

constexpr Figure kLogBytesPerDay{
    .name = "log_bytes_per_day",
    .unit = Unit::kBytesPerDay,
    .meaning = "How much statement logging and auto_explain write to the server log.",
    .scaling = figures::kWithThroughput,
    .text = {.row = "Log"}};
constexpr Figure kLogMessagesPerS{
    .name = "log_messages_per_s",
    .unit = Unit::kPerSecond,
    .meaning = "How many messages statement logging and auto_explain write to the server log.",
    .scaling = figures::kWithThroughput,
    .text = {.row = "Log", .phrase = "messages: {}"}};

/// "LOG:  " and "DETAIL:  ", each with its line's end.
constexpr double kLevelBytes = 7;
constexpr double kDetailLevelBytes = 10;

/// All other fields, as a local pgbench client has them.
constexpr double kCsvFieldsBytes = 174;
constexpr double kCsvDetailBytes = 2;
constexpr double kJsonFieldsBytes = 349;
constexpr double kJsonDetailBytes = 12;

/// A literal such as 4708 takes this much more than the $1 that the view shows for it.
constexpr double kLiteralExtraBytes = 2;

/// "parameters: ", and "$1 = '4708', " for each.
constexpr double kParameterListBytes = 10;
constexpr double kParameterBytes = 13;

constexpr double kChunkBytes = 4096;

/// The collector polls and then reads.
constexpr double kSystemCallsPerRead = 2;

/// The pipe's lock, its ring and its last page.
constexpr double kPipeTransfers = 4;

/// What the cheapest cloud disks write, with nothing else to do.
constexpr double kSlowDiskBytesPerS = 125e6;

}  // namespace

void Messages::add(double chance, double chill, double own_text_bytes, double own_detail_bytes) {
  count += chance;
  chilled_count += chance * chill;
  text_bytes += chance * own_text_bytes;
  details += own_detail_bytes > 0 ? chance : 0;
  detail_bytes += chance * own_detail_bytes;
}

double sent_text_bytes(const Call& call, const Setup& setup) {
  const QueryGroup& group = call.group;
  const bool has_literals = setup.protocol == Protocol::kSimple && group.has_constants;
  return std::min<double>(group.text_bytes, setup.most_sent_bytes) +
         (has_literals ? kLiteralExtraBytes * (group.shape.constants - group.shape.listed_constants)
                       : 0);
}

double parameter_list_bytes(const Call& call, const Setup& setup) {
  const QueryGroup& group = call.group;
  if (setup.protocol == Protocol::kSimple || !group.has_constants || group.is_utility()) return 0;
  double parameters = group.shape.constants;
  // The view shows literals as parameters too. A select has about one for each predicate.
  if (group.execution.plan && group.command == Command::kSelect) {
    parameters = std::min(
        parameters, std::max(group.execution.plan->predicates, 1.0) + group.shape.listed_constants);
  }
  return parameters > 0 ? kParameterListBytes + (kParameterBytes * parameters) : 0;
}

FeatureRecord ServerLog::declared_in(FeatureRecord record) {
  const auto add = [](auto& list, const std::decay_t<decltype(list)>& more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  add(record.parameters, {&kLoggingCollector, &kLogDestination, &kLogLinePrefixBytes});
  add(record.costs, {&kLogMessageNs, &kLogNsPerByte, &kLogFieldsNsPerByte, &kPipeWriteNs,
                     &kPipeReadNs, &kSystemCallNs});
  add(record.causes, {&kLogMessages, &kLogWrites});
  add(record.resources, {&kLogFile, &kLogPipe});
  add(record.figures, {&kLogBytesPerDay, &kLogMessagesPerS});
  return record;
}

ServerLog::ServerLog(const Scenario& scenario, const Counter& own_bytes)
    : own_bytes_(own_bytes), has_reader_(scenario.is_on(kLoggingCollector)) {
  const std::vector<std::string> names = kLogDestination.words(scenario.text(kLogDestination));
  const auto has = [&](const char* name) { return std::ranges::count(names, name) > 0; };
  // Without the collector, those two fall back on stderr.
  if (has_reader_ && has("csvlog"))
    destinations_.push_back({kCsvFieldsBytes, kCsvDetailBytes, true});
  if (has_reader_ && has("jsonlog"))
    destinations_.push_back({kJsonFieldsBytes, kJsonDetailBytes, true});
  const double prefix_bytes = scenario.number(kLogLinePrefixBytes);
  const Destination plain{prefix_bytes + kLevelBytes, prefix_bytes + kDetailLevelBytes, false};
  // The system's logger is one process behind a blocking socket, much as the collector is.
  if (has("syslog") || has("eventlog")) {
    destinations_.push_back(plain);
    has_reader_ = true;
  }
  if (has("stderr") || destinations_.empty()) destinations_.push_back(plain);
}

Step ServerLog::write(const Costs& costs, double bytes) const {
  const Work appending = shared_file::writing(costs, bytes);
  if (!has_reader_) return take_turn(kLogFile, appending);
  const double chunk_ns = costs[kPipeWriteNs] + costs[kSystemCallNs];
  return {step::WritePipe{
      .resource = &kLogPipe,
      .message = {.bytes = bytes,
                  .writing = {.compute_ns = (std::ceil(bytes / kChunkBytes) * chunk_ns) +
                                            (bytes * costs.file_write_ns_per_byte),
                              .transfers = kPipeTransfers},
                  .read_ns = costs[kPipeReadNs] + (kSystemCallsPerRead * costs[kSystemCallNs]),
                  .consume_ns = appending.compute_ns + (bytes * costs.file_write_ns_per_byte)}}};
}

Steps ServerLog::steps(const Statements& statements, const MessagesOf& messages_of) const {
  const Costs& costs = statements.costs;
  std::vector<Messages> by_group;
  by_group.reserve(statements.calls.size());
  for (const Call& call : statements.calls) by_group.push_back(messages_of(statements, call));
  const auto count_of = [&](const Call& call) { return by_group[call.index].count; };
  const double messages = statements.per_statement(count_of);
  if (messages <= 0) return {};

  // Each message is the mean one, so that all take their turns alike.
  const double chill = statements.per_statement([&](const Call& call) {
    return by_group[call.index].chilled_count;
  }) / messages;
  Steps of_one = steps_of(compute(kLogMessages, chill * costs[kLogMessageNs]));
  for (const Destination& destination : destinations_) {
    const double bytes = statements.per_statement([&](const Call& call) {
      return destination.bytes_of(by_group[call.index]);
    }) / messages;
    const double ns_per_byte =
        costs[kLogNsPerByte] + (destination.has_fields ? costs[kLogFieldsNsPerByte] : 0);
    // Cold code stalls the writer, and for the most part before it has its turn.
    const double writing_ns =
        costs.file_write_ns + (has_reader_ ? costs[kPipeWriteNs] + costs[kPipeReadNs] : 0);
    of_one.push_back(compute(kLogMessages, bytes * ns_per_byte));
    of_one.push_back(compute(kLogWrites, (chill - 1) * writing_ns));
    of_one.push_back(write(costs, bytes));
  }
  return steps_of(repeat(statements.each(count_of), std::move(of_one)));
}

void ServerLog::finish(const Statements& statements, const MessagesOf& messages_of,
                       Outcome& outcome) const {
  const double sent = statements.setup.workload.statements_per_transaction();
  double messages = 0;
  double bytes = 0;
  for (const Call& call : statements.calls) {
    const Messages own = messages_of(statements, call);
    messages += sent * call.per_statement * own.count;
    for (const Destination& destination : destinations_) {
      bytes += sent * call.per_statement * destination.bytes_of(own);
    }
  }
  outcome.counts_per_transaction[own_bytes_] = bytes;
  Report& report = outcome.report;
  report[kLogMessagesPerS] += outcome.tps * messages;
  report[kLogBytesPerDay] += outcome.tps * bytes * kSecondsPerDay;
  if (report.of(kLogBytesPerDay) < kSlowDiskBytesPerS * kSecondsPerDay) return;
  report.warnings.emplace_back(
      "the log grows by over 125 MB a second, and the disk is taken to keep up; if it cannot, the "
      "loss is higher");
}

}  // namespace pgstatsim::monitoring
