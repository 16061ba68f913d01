#include "analysis/inference/exported_workload.h"

#include <algorithm>
#include <sstream>

#include "analysis/inference/blind_spots.h"
#include "analysis/inference/exported_table.h"
#include "analysis/inference/later_ids.h"
#include "base/wording.h"
#include "models/features/stat_statements/module/parameters.h"
#include "models/postgres/parameters.h"
#include "models/postgres/versions.h"

namespace pgstatsim {
namespace {

using namespace parameters;

/// What the settings of the export's server say of `parameter`; empty if nothing.
std::string exported_setting(const Scenario& scenario, const Context& context,
                             const Parameter& parameter) {
  const auto found = scenario.has(kSettings) ? context.settings.find(scenario.text(kSettings))
                                             : context.settings.end();
  if (found == context.settings.end()) return {};
  const auto setting =
      std::ranges::find(found->second, parameter.name, &Overrides::value_type::first);
  return setting == found->second.end() ? std::string() : setting->second;
}

inference::Occasion occasion_of(const Scenario& scenario, const Context& context,
                                const ViewExport& entries) {
  const int version = version_rules(scenario.text(kPgVersion)).major;
  const bool is_version_known = scenario.has(kExportVersion);
  const bool had_utilities = exported_setting(scenario, context, kTrackUtility) != "off";
  return {.name = scenario.text(kWorkload),
          .export_version =
              is_version_known ? version_rules(scenario.text(kExportVersion)).major : version,
          .version = version,
          .is_version_known = is_version_known,
          .list_length = scenario.given_number(kListLength),
          .asks_for_nested = scenario.text(kTrack) == "all" && !scenario.has(kNestedStatements) &&
                             exported_setting(scenario, context, kTrack) != "all" &&
                             std::ranges::all_of(entries, &ExportedEntry::is_toplevel),
          .asks_for_utilities = !had_utilities && scenario.is_on(kTrackUtility),
          .drops_utilities = had_utilities && !scenario.is_on(kTrackUtility)};
}

/// Equal for scenarios that agree in `parameters`.
std::string key_of(const Scenario& scenario, std::initializer_list<const Parameter*> parameters) {
  std::string key;
  for (const Parameter* parameter : parameters) {
    const auto found = scenario.given().find(parameter->name);
    if (found != scenario.given().end()) {
      std::visit([&](const auto& value) { key += (std::ostringstream() << value).str(); },
                 found->second);
    }
    key += '\0';
  }
  return key;
}

}  // namespace

bool has_export(const Scenario& scenario, const Context& context) {
  return scenario.has(kWorkload) && context.exports.contains(scenario.text(kWorkload));
}

const ViewExport& exported_rows(const Scenario& scenario, const Context& context) {
  return *context.exports.at(scenario.text(kWorkload));
}

std::optional<InfoExport> info_of(const Scenario& scenario, const Context& context) {
  // Two snapshots give a count of their own, under the workload's name.
  const auto found = context.infos.find(scenario.text(scenario.has(kInfo) ? kInfo : kWorkload));
  if (found != context.infos.end()) return found->second;
  if (!scenario.has(kInfo)) return std::nullopt;
  throw InputError("info names " + quote(scenario.text(kInfo)) + ", which was not read");
}

bool upgrades_to(const Scenario& scenario, int version) {
  return scenario.has(kExportVersion) &&
         version_rules(scenario.text(kExportVersion)).major < version &&
         version <= version_rules(scenario.text(kPgVersion)).major;
}

std::vector<Family> rewritten_families(const Scenario& scenario) {
  std::vector<Family> families;
  for (const std::string& name : kRewritten.words(scenario.text(kRewritten))) {
    if (name != "none") families.push_back(family_named(name));
  }
  return families;
}

ExportedWorkload infer_workload(const Scenario& scenario, const Context& context, Guess guess) {
  const ViewExport& entries = exported_rows(scenario, context);
  const std::optional<InfoExport> info = info_of(scenario, context);
  const std::string key = "export " + std::to_string(info ? info->deallocs : -1) + " " +
                          std::to_string(info ? info->window_s.value_or(0) : 0) + " " +
                          std::to_string(info ? info->kept_entries.value_or(-1) : -1) +
                          (scenario.has(kDistinctRatio) ? " mixed " : " ") +
                          std::to_string(scenario.given_number(kExportMax).value_or(0)) + " " +
                          std::to_string(scenario.given_number(kTextBytes).value_or(0)) + " " +
                          scenario.text(kWorkload);
  const auto guess_at_workload = [&] {
    const auto found = context.export_signs.find(scenario.text(kWorkload));
    const ExportSigns signs = found == context.export_signs.end() ? ExportSigns{} : found->second;
    const auto inferred = context.memo->recall(
        key, [&] { return inference::infer_table(scenario, entries, signs, info); });
    const inference::Occasion occasion = occasion_of(scenario, context, entries);
    ViewExport guessed =
        inference::with_later_ids(inferred->completed.empty() ? entries : inferred->completed,
                                  entries, occasion.export_version, occasion.version);
    inference::guess_shapes(guessed, occasion, guess);
    ExportedWorkload exported = inferred->summary;
    if (occasion.version > occasion.export_version) {
      const double apart_share = inference::share_still_apart(guessed);
      exported.endless_share_low = std::min(exported.endless_share_low, apart_share);
      exported.endless_share_high = std::min(exported.endless_share_high, apart_share);
    }
    exported.workload =
        workload_from_export(guessed, static_cast<std::uint32_t>(scenario.number(kTextBytes)));
    inference::guess_workload(exported, entries, occasion, guess);
    inference::name_blind_spots(exported, entries, occasion);
    return exported;
  };
  const std::string of_occasion =
      key_of(scenario, {&kPgVersion, &kExportVersion, &kListLength, &kTrack, &kTrackUtility,
                        &kNestedStatements, &kSettings});
  ExportedWorkload result = *context.memo->recall(
      "guess " + std::to_string(static_cast<int>(guess)) + of_occasion + key, guess_at_workload);
  for (const Family family : rewritten_families(scenario)) {
    rewrite_family(result.workload, family, entries);
  }
  return result;
}

}  // namespace pgstatsim
