#pragma once

#include <string_view>

namespace pgstatsim {

/// What one major version of PostgreSQL does differently from another. Sizes are for 64-bit Linux.
struct VersionRules {
  std::string_view name;
  int major = 9;
  int default_max = 1000;
  int counter_bytes = 128;
  int entry_bytes = 168;  ///< Without an inline text.
  bool has_text_file = false;
  int writes_per_text = 1;                ///< System calls; later ones write the terminator apart.
  bool has_atomic_lwlock = false;         ///< Before, a spinlock guards the LWLock's state.
  bool parse_hook_honours_track = false;  ///< Before, track=none still makes sticky entries.
  bool has_track_planning = false;
  bool jumbles_in_core = false;           ///< And so has compute_query_id.
  bool counts_prepared_utilities = true;  ///< BEGIN and END, after their first execution.
  bool timestamps_entries = false;        ///< An insertion reads the clock.
  bool normalizes_parameters = false;     ///< $1 counts as a constant.
  bool squashes_lists = false;            ///< A list of constants counts as one.
  bool is_checked = true;                 ///< Against a server, or between two that were.
  bool has_collector = true;
  int statsfile_entry_bytes = 169;
  bool has_logical_wal = false;
  bool has_compact_wal = false;
  bool logs_invalidations_early = false;  ///< At wal_level logical, after each command.
};

/// `name` must be one of pg_version's choices.
VersionRules version_rules(std::string_view name);

}  // namespace pgstatsim
