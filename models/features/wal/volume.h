#pragma once

#include "base/figure.h"
#include "models/postgres/setup.h"
#include "pgstatsim/input_error.h"

/// What the two features of the WAL share.
namespace pgstatsim::wal {

inline constexpr Figure kBytesPerTransaction{.name = "wal_bytes_per_transaction",
                                             .unit = Unit::kBytes,
                                             .meaning = "How much WAL one transaction writes.",
                                             .text = {.row = "WAL", .phrase = "{} a transaction"}};
inline constexpr Figure kBytesPerS{.name = "wal_bytes_per_s",
                                   .unit = Unit::kBytesPerSecond,
                                   .meaning = "How much WAL the server writes.",
                                   .scaling = Figure::Scaling::kWithThroughput,
                                   .text = {.row = "WAL"}};
inline constexpr Figure kExtraPct{
    .name = "wal_extra_pct",
    .unit = Unit::kPercent,
    .meaning = "How much more WAL is written with `wal_level = logical` than with `replica`.",
    .text = {.row = "WAL", .phrase = "and logical adds {}"}};

/// A transaction's WAL at wal_level replica; 0 where the workload's writes are unknown.
inline double plain_bytes(const Setup& setup) {
  // Before 9.5 a record's header had 8 more bytes, and its reference to a row about as many.
  constexpr double kOldFormatBytesPerRecord = 16;
  const Writes& writes = setup.workload.writes;
  return writes.bytes +
         (setup.rules.has_compact_wal ? 0 : kOldFormatBytesPerRecord * writes.records);
}

[[noreturn]] inline void refuse_unknown_writes(const std::string& setting) {
  throw InputError(setting +
                   " needs a workload whose writes are known: tpcb-like, createtable, "
                   "altertable or createfunction");
}

}  // namespace pgstatsim::wal
