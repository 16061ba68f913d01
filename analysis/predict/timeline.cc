#include "analysis/predict/timeline.h"

#include "analysis/predict/measured_figures.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/postgres/parameters.h"

namespace pgstatsim {

WatchedServer watch_server(const Scenario& given, const TimelineRequest& request,
                           const Context& context) {
  using namespace parameters;
  if (given.has(kStatements)) {
    throw InputError("a timeline shows the steady state; leave out statements");
  }
  const Anchor anchor = find_anchor(given, context);
  const Scenario scenario = with_solved(with_export_version(given, context), anchor);
  const Configuration server(scenario, Configuration::Side::kCandidate, context, {});
  const Setup& setup = server.setup();
  const Drive drive = server.drive_for(anchor.work_scale, scenario.given_number(kRate));

  WatchedServer watched{.timeline = record_timeline(setup, server.features(), drive, request,
                                                    context.check_interrupt),
                        .machine = setup.machine.name,
                        .cores = setup.topology.vcpus,
                        .clients = setup.clients,
                        .warnings = setup.warnings};
  watched.warnings.insert(watched.warnings.end(), anchor.warnings.begin(), anchor.warnings.end());
  if (scenario.has(kScrapeIntervalS)) {
    watched.warnings.emplace_back(
        "scrapes of the view are calculated and not simulated, so a timeline has none; predict "
        "says how long they stall statements");
  }
  if (watched.timeline.is_pause_early) {
    watched.warnings.emplace_back(
        "this pause is too rare to wait for, and was brought on early; predict says how often it "
        "comes");
  }
  if (!server.is_simulated() || scenario.has(kAgainst)) {
    watched.warnings.emplace_back(
        "a timeline simulates the scenario's own server; model and against only affect how a "
        "measured figure is read");
  }
  return watched;
}

}  // namespace pgstatsim
