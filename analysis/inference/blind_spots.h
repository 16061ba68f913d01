#pragma once

#include <cstdint>

#include "analysis/inference/exported_workload.h"

/// What an export cannot show: how it is guessed, and what the user is told.
namespace pgstatsim::inference {

/// Where nothing shows evictions, the share of new queries may be this high.
inline constexpr double kHighShareOfNewQueries = 0.3;

/// The server that an export came from, and the one that is asked about.
struct Occasion {
  std::string name;  ///< Of the export.
  int export_version = 0;
  int version = 0;
  bool is_version_known = false;  ///< Else the export is only taken to be of the one asked about.
  std::optional<double> list_length;
  bool asks_for_nested = false;  ///< Under track=all, of an export that may be from under top.
  bool asks_for_utilities = false;
  bool drops_utilities = false;
};

/// Gives entries the lists that version 18 has squashed, and a shape where they have no text.
void guess_shapes(ViewExport& entries, const Occasion& occasion, Guess guess);

/// Moves the workload to one end of what the export allows.
void guess_workload(ExportedWorkload& exported, const ViewExport& seen, const Occasion& occasion,
                    Guess guess);

/// Adds the warnings, and says what is unknown.
void name_blind_spots(ExportedWorkload& exported, const ViewExport& seen, const Occasion& occasion);

}  // namespace pgstatsim::inference
