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
inline constexpr Parameter kScrapeIntervalS{.name = "scrape_interval_s",
                                            .unit = "s",
                                            .default_rule = "nobody reads it",
                                            .min = 0.01,
                                            .max = 1e6,
                                            .help = "How often a monitoring agent reads the view."};
inline constexpr Parameter kScrapeAgents{.name = "scrape_agents",
                                         .kind = Parameter::Kind::kInteger,
                                         .unit = "agents",
                                         .default_value = "1",
                                         .min = 1,
                                         .max = 1000,
                                         .help = "How many do so, each at its own moments."};
inline constexpr Parameter kShowtext{.name = "showtext",
                                     .kind = Parameter::Kind::kSwitch,
                                     .default_value = "on",
                                     .help = "Whether they read the texts, as the view does."};
inline constexpr Parameter kWorkMemKb{.name = "work_mem_kb",
                                      .kind = Parameter::Kind::kInteger,
                                      .unit = "kB",
                                      .default_value = "4096",
                                      .min = 64,
                                      .max = 2'147'483'647,
                                      .help = "Their work_mem. Rows beyond it spill to a file."};
inline constexpr Parameter kComputeQueryId{
    .name = "compute_query_id",
    .kind = Parameter::Kind::kChoice,
    .default_value = "auto",
    .choices = "auto|on|off",
    .help = "As in PostgreSQL, from 14. With off, the module records nothing."};

}  // namespace pgstatsim::parameters
