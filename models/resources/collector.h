#pragma once

#include "models/resources/background_process.h"
#include "models/resources/shared_line.h"

namespace pgstatsim {

/// The declaration of a process that backends send to. Its own time goes to the socket's cause.
struct Receiver {
  Resource socket;
  Counter messages{"messages"};
  Counter drops{"dropped messages"};

  double dropped_share(const Counts& counts) const {
    return counts.of(messages) > 0 ? counts.of(drops) / counts.of(messages) : 0;
  }
};

/// One process that takes messages from a UDP socket on loopback, as the statistics collector of
/// version 14 and before does. It competes for the vCPUs, and a full socket drops what comes.
class Collector : public BackgroundProcess {
 public:
  Collector(Host& host, const Receiver& receiver);

  sim::Task send(Worker& backend, double bytes);

  /// The same for the analytic model.
  static void add_demand(const Load& load, const Receiver& receiver, double per_statement,
                         Demand& demand);

 private:
  bool has_work() const override { return !queued_bytes_.empty(); }
  sim::Task do_some_work(Worker& process) override;

  const Receiver& receiver_;
  sim::Ring<double> queued_bytes_;
  double buffered_bytes_ = 0;
  SharedLine socket_;
};

}  // namespace pgstatsim
