#include "models/features/stat_statements/report/scrapes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/wording.h"
#include "models/features/stat_statements/module/accounts.h"
#include "models/features/stat_statements/module/costs.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/features/stat_statements/report/figures.h"
#include "models/postgres/too_old.h"

namespace pgstatsim::pgss {
namespace {

using namespace parameters;

constexpr double kLargestLostShare = 0.95;
constexpr int kLatencySteps = 16;

/// Costs are stated for version 18's rows, and the work on a row grows with its size.
constexpr double kReferenceRowBytes = 432;

/// The mean time from the first event of a Poisson stream until the end of a hold; 0 without one.
double wait_after_first_ns(double hold_ns, double events_per_ns) {
  if (events_per_ns * hold_ns < 1e-9) return 0;
  return hold_ns + (std::expm1(-events_per_ns * hold_ns) / events_per_ns);
}

}  // namespace

Scrapes::Scrapes(const Scenario& scenario, const Module& module, const Churn& churn)
    : module_(module),
      interval_s_(scenario.given_number(kScrapeIntervalS)),
      agents_(std::max(scenario.number(kScrapeAgents), 1.0)),
      shows_text_(scenario.is_on(kShowtext)),
      work_mem_bytes_(1024 * scenario.number(kWorkMemKb)),
      one_off_life_passes_(churn.one_off_life_passes) {
  if (scenario.number(kScrapeAgents) > 0) scenario.refuse_without(kScrapeAgents, kScrapeIntervalS);
  if (!shows_text_ && !module.setup.rules.has_text_file) {
    refuse_too_old(scenario, "showtext off", "9.4");
  }
  double entries = 0;
  double text_bytes = 0;
  for (std::size_t index = 0; index < churn.entries.size(); ++index) {
    entries += churn.entries[index];
    text_bytes += churn.entries[index] * module.traffic.groups[index].text_bytes;
  }
  mean_text_bytes_ = entries > 0 ? text_bytes / entries : 0;
}

Scrapes::Read Scrapes::read_of(const Report& table, double misses_per_ns) const {
  const Setup& setup = module_.setup;
  const Costs& costs = setup.machine.costs;
  const double rows = table.of(figures::kEntries);
  const double peak_bytes = shows_text_ ? table.of(figures::kTextFilePeakBytes) : 0;
  double text_bytes = shows_text_ ? rows * mean_text_bytes_ : 0;
  // After a reset the table has yet to reach its steady mix of texts.
  if (module_.has_text_file) text_bytes = std::min(text_bytes, peak_bytes);
  // Between compactions the file grows evenly from its live texts to its peak.
  const double file_bytes =
      setup.starts_empty ? peak_bytes : std::min(peak_bytes, std::midpoint(text_bytes, peak_bytes));
  const double tuple_bytes = (rows * setup.rules.entry_bytes) + text_bytes;
  const double temp_bytes = tuple_bytes > work_mem_bytes_ ? tuple_bytes : 0;

  // The file is loaded before the lock is taken, and again under it if it has grown meanwhile.
  const double load_ns = file_bytes * costs[kScrapeLoadNsPerByte];
  const double hold_ns =
      (-std::expm1(-misses_per_ns * load_ns) * load_ns) +
      (rows * costs[kScrapeRowNs] * setup.rules.entry_bytes / kReferenceRowBytes) +
      (text_bytes * costs[kScrapeTextNsPerByte]) + (temp_bytes * costs[kSpillWriteNsPerByte]);
  return {.total_ns =
              costs[kScrapeStartNs] + load_ns + hold_ns + (temp_bytes * costs[kSpillReadNsPerByte]),
          // The redesign has no lock that a reader holds throughout.
          .hold_ns = module_.design.is_redesign ? 0 : hold_ns,
          .temp_bytes = temp_bytes,
          .memory_bytes = peak_bytes + std::min(tuple_bytes, work_mem_bytes_)};
}

void Scrapes::add_to(const Drive& drive, Outcome& outcome) const {
  Report& report = outcome.report;
  const double misses_per_ns = report.of(figures::kMissRatio) * outcome.tps *
                               module_.setup.workload.statements_per_transaction() / 1e9;
  const Read read = read_of(report, misses_per_ns);
  report[figures::kScrapeMs] = read.total_ns / 1e6;
  report[figures::kScrapeStallMs] = wait_after_first_ns(read.hold_ns, misses_per_ns) / 1e6;
  report[figures::kScrapeTempBytes] = read.temp_bytes;
  report[figures::kScrapeMemoryBytes] = agents_ * read.memory_bytes;
  if (interval_s_) {
    // An agent starts its next read only when the last has ended.
    const double cycle_s = std::max(*interval_s_, read.total_ns / 1e9);
    report[figures::kScrapeTempBytesPerDay] = read.temp_bytes * agents_ * kSecondsPerDay / cycle_s;
    if (cycle_s > *interval_s_) {
      report.warnings.push_back("a scrape takes " + format_number(cycle_s) +
                                " s, longer than its interval; scrape less often or without texts");
    }
    add_delays(read, misses_per_ns, drive, outcome);
    report[figures::kScrapesPerS] = agents_ / cycle_s;
  }
  add_lost_statistics(report);
}

void Scrapes::add_lost_statistics(Report& report) const {
  const double passes_per_s = report.of(figures::kDeallocsPerS);
  const bool is_evicted = passes_per_s > 0 && one_off_life_passes_ > 0;
  const double life_s = is_evicted ? one_off_life_passes_ / passes_per_s : 0;
  if (is_evicted) report[figures::kRareQueryLifeS] = life_s;
  if (!interval_s_ || module_.setup.evictions_are_unknown) return;
  // A query is lost to the first reset that comes between it and the next scrape.
  const double resets = *interval_s_ * report.of(figures::kResetsPerS);
  const double spared_share = resets <= 1 ? 1 - (resets / 2) : 1 / (2 * resets);
  report[figures::kRareQuerySeenPct] =
      100 * spared_share * (is_evicted ? std::min(1.0, life_s / *interval_s_) : 1);
}

void Scrapes::add_delays(const Read& read, double misses_per_ns, const Drive& drive,
                         Outcome& outcome) const {
  const Setup& setup = module_.setup;
  const double clients = setup.clients;
  const double reads_per_ns = agents_ / std::max(1e9 * *interval_s_, read.total_ns);
  const double own_misses_per_ns = misses_per_ns / clients;
  const double blocked_ns = wait_after_first_ns(read.hold_ns, own_misses_per_ns);
  const double blocked_clients = clients * -std::expm1(-own_misses_per_ns * read.hold_ns);
  Usage& usage = outcome.per_transaction;
  const double utilization =
      std::min(outcome.tps / 1e9 * usage.cpu_ns() / setup.topology.vcpus, kLargestLostShare);

  double delayed_per_read = blocked_clients;
  if (drive.rate_tps) {
    // What was due meanwhile waits too, and so does what arrives while that backlog clears.
    delayed_per_read += outcome.tps / 1e9 * blocked_ns / (1 - utilization);
  } else {
    const double taken_ns = setup.clients >= setup.topology.vcpus
                                ? (read.total_ns - blocked_ns) / setup.topology.vcpus
                                : 0;
    const double kept = 1 - std::min(reads_per_ns * (blocked_ns + taken_ns), kLargestLostShare);
    outcome.scale_throughput(kept);
  }
  const double reads_per_transaction = reads_per_ns * 1e9 / outcome.tps;
  const double reading_ns = reads_per_transaction * read.total_ns;
  const double waiting_ns = reads_per_transaction * clients * blocked_ns;
  usage.line(kReaders).cpu_ns += reading_ns;
  usage.line(kReaders, &kTableLock).asleep_ns += waiting_ns;
  usage.active_ns += reading_ns + waiting_ns;

  if (!outcome.transaction_latency || blocked_ns == 0) return;
  sim::Histogram& latency = *outcome.transaction_latency;
  const double delayed_share =
      std::min(reads_per_transaction * delayed_per_read, kLargestLostShare);
  const double weight = latency.total() * delayed_share / (1 - delayed_share) / kLatencySteps;
  const double usual_ns = latency.quantile_ns(0.5);
  for (int step = 0; step < kLatencySteps; ++step) {
    const double share = (step + 0.5) / kLatencySteps;
    const double missed_after_ns =
        -std::log1p(-share * blocked_clients / clients) / own_misses_per_ns;
    const double delay_ns = drive.rate_tps ? share * clients * blocked_ns / blocked_clients
                                           : read.hold_ns - missed_after_ns;
    latency.record(sim::from_ns(usual_ns + delay_ns), weight);
  }
}

}  // namespace pgstatsim::pgss
