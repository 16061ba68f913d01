#pragma once

#include "models/parameter.h"

namespace pgstatsim::parameters {

inline constexpr Parameter kPreload{.name = "preload",
                                    .kind = Parameter::Kind::kSwitch,
                                    .default_value = "on",
                                    .help = "Whether pg_stat_statements is loaded."};
inline constexpr Parameter kMax{.name = "max",
                                .kind = Parameter::Kind::kInteger,
                                .unit = "entries",
                                .default_rule = "5000; 1000 in 9.3; with an export, its server's",
                                .min = 100,
                                .max = 5e6,
                                .help = "pg_stat_statements.max."};
inline constexpr Parameter kTrack{.name = "track",
                                  .kind = Parameter::Kind::kChoice,
                                  .default_value = "top",
                                  .choices = "none|top|all",
                                  .help = "pg_stat_statements.track."};
inline constexpr Parameter kTrackPlanning{.name = "track_planning",
                                          .kind = Parameter::Kind::kSwitch,
                                          .default_value = "off",
                                          .help = "pg_stat_statements.track_planning, from 13."};
inline constexpr Parameter kTrackUtility{.name = "track_utility",
                                         .kind = Parameter::Kind::kSwitch,
                                         .default_value = "on",
                                         .help = "pg_stat_statements.track_utility."};
inline constexpr Parameter kTextStorage{
    .name = "text_storage",
    .kind = Parameter::Kind::kChoice,
    .default_rule = "inline in 9.3, else file",
    .choices = "file|inline",
    .help = "Where query texts are kept. It overrides the version's design."};
inline constexpr Parameter kComputeQueryId{
    .name = "compute_query_id",
    .kind = Parameter::Kind::kChoice,
    .default_value = "auto",
    .choices = "auto|on|off",
    .help = "As in PostgreSQL, from 14. With off, the module records nothing."};

}  // namespace pgstatsim::parameters
