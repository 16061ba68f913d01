#include "models/postgres/versions.h"

#include <array>
#include <charconv>
#include <stdexcept>

namespace pgstatsim {
namespace {

/// What a version changed, against the one before.
struct Release {
  std::string_view name;
  void (*change)(VersionRules&) = [](VersionRules&) {};
};

constexpr void resize(VersionRules& rules, int counter_bytes, int entry_bytes) {
  rules.counter_bytes = counter_bytes;
  rules.entry_bytes = entry_bytes;
}

const std::array kReleases{
    Release{.name = "9.3"},
    Release{.name = "9.4",
            .change =
                [](VersionRules& rules) {
                  rules.has_text_file = true;
                  rules.default_max = 5000;
                  rules.has_logical_wal = true;
                }},
    Release{.name = "9.5",
            .change =
                [](VersionRules& rules) {
                  resize(rules, 160, 200);
                  rules.has_atomic_lwlock = true;
                  rules.has_compact_wal = true;
                }},
    Release{.name = "9.6"},
    Release{.name = "10"},
    Release{.name = "11"},
    Release{.name = "12", .change = [](VersionRules& rules) { rules.writes_per_text = 2; }},
    Release{.name = "13",
            .change =
                [](VersionRules& rules) {
                  resize(rules, 232, 272);
                  rules.parse_hook_honours_track = true;
                  rules.has_track_planning = true;
                  rules.statsfile_entry_bytes = 177;
                }},
    Release{.name = "14",
            .change =
                [](VersionRules& rules) {
                  resize(rules, 232, 280);
                  rules.jumbles_in_core = true;
                  rules.statsfile_entry_bytes = 185;
                  rules.logs_invalidations_early = true;
                  rules.counts_prepared_utilities = false;
                }},
    Release{.name = "15",
            .change =
                [](VersionRules& rules) {
                  resize(rules, 312, 360);
                  rules.has_collector = false;
                }},
    Release{.name = "16"},
    Release{.name = "17",
            .change =
                [](VersionRules& rules) {
                  resize(rules, 344, 408);
                  rules.timestamps_entries = true;
                }},
    Release{.name = "18",
            .change =
                [](VersionRules& rules) {
                  resize(rules, 368, 432);
                  rules.normalizes_parameters = true;
                  rules.squashes_lists = true;
                }},
    Release{.name = "19",
            .change =
                [](VersionRules& rules) {
                  resize(rules, 384, 448);
                  rules.is_checked = false;
                }},
};

}  // namespace

VersionRules version_rules(std::string_view name) {
  VersionRules rules;
  for (const Release& release : kReleases) {
    release.change(rules);
    rules.name = release.name;
    std::from_chars(release.name.begin(), release.name.end(), rules.major);
    if (release.name == name) return rules;
  }
  throw std::logic_error("a choice of pg_version has no rules");
}

}  // namespace pgstatsim
