#pragma once

#include <optional>

#include "analysis/inference/exported_workload.h"

/// The workload behind what a DBA says of the table, in place of an export or of its texts.
namespace pgstatsim {

/// The symptom that gives the length of the texts, if they are not known otherwise.
const Parameter* source_of_text_size(const Scenario& scenario, const Context& context);

/// Whether all that is known of the texts is what they weigh together.
bool are_texts_only_weighed(const Scenario& scenario, const Context& context);

/// Fills in the shapes, the texts and the version that the symptoms imply. Throws InputError.
Scenario with_described_table(Scenario scenario, const Context& context);

/// The rest take a scenario that has been filled in.
int described_max(const Scenario& scenario);
bool is_described_as_full(const Scenario& scenario);

/// Whether a rate of misses or of deallocs was given.
bool tells_misses(const Scenario& scenario);

/// Whether the table is full, so that it evicts, and nothing says how often.
bool is_full_at_unknown_rate(const Scenario& scenario);

struct Flood {
  Family family = Family::kOtherQueries;
  double entries = 0;
};

std::optional<Flood> flood_of(const Scenario& scenario);

/// Adds the flood, or else the queries from outside the recurring set, which are like `shape`.
void add_described_misses(const Scenario& scenario, QueryGroup shape, Guess guess,
                          Workload& workload);

}  // namespace pgstatsim
