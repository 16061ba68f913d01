#pragma once

#include "base/report.h"
#include "models/resources/load.h"
#include "models/resources/worker.h"

namespace pgstatsim {

/// One process that takes messages from a UDP socket on loopback, as the statistics collector of
/// version 14 and before does. It competes for the vCPUs, and a full socket drops what comes.
class Collector {
 public:
  /// The time of senders and collector goes to `cause`.
  Collector(Host& host, Cause cause);

  sim::Task send(Worker& backend, double bytes);

  /// Messages a second and the share that was dropped, under names that start with `prefix`.
  void report(const Tally& tally, const std::string& prefix, Report& report) const;

  /// The same two for the analytic model.
  static void add_demand(const Load& load, double per_statement, Cause cause, Demand& demand);
  static void report(const Load& load, double per_statement, const std::string& prefix,
                     Report& report);

 private:
  sim::Task receive(Worker& process);
  std::string_view count_name(bool of_dropped) const;

  Cause cause_;
  Worker process_;
  sim::Ring<double> queued_bytes_;
  double buffered_bytes_ = 0;
  bool is_asleep_ = true;
  sim::CacheLine socket_;
  sim::Task life_;
};

}  // namespace pgstatsim
