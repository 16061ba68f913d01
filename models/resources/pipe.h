#pragma once

#include "models/resources/background_process.h"
#include "models/resources/shared_line.h"

namespace pgstatsim {

/// A pipe that all backends write to, and the one process that reads it, as the logging collector
/// does. Nothing is dropped: a backend that finds the pipe full sleeps until there is room.
class Pipe : public BackgroundProcess {
 public:
  /// Linux's default.
  static constexpr double kCapacityBytes = 65'536;
  static constexpr double kMostReadBytes = 8192;

  struct Message {
    double bytes = 0;
    Work writing = {};      ///< The backend's turn at the pipe.
    double read_ns = 0;     ///< Of one read, which may take several messages.
    double consume_ns = 0;  ///< What the reader then does with this one.

    /// The reader's time for it, when every read is full.
    double service_ns() const { return consume_ns + (read_ns * bytes / kMostReadBytes); }
  };

  /// The analytic model's sum of the messages of one statement.
  struct Use {
    double messages = 0;
    double service_ns = 0;
    double read_ns = 0;
    Turns turns = {};
    double writing_ns = 0;

    void add(const Load& load, const Message& message, double per_statement);
  };

  Pipe(Host& host, const Resource& resource);

  /// `message` must stay where it is until the run ends.
  sim::Task write(Worker& backend, const Message& message);

  static void add_demand(const Load& load, const Resource& resource, const Use& use,
                         Demand& demand);

 private:
  bool has_work() const override { return !queued_.empty(); }
  sim::Task do_some_work(Worker& process) override;

  Account waits_;
  SharedLine mutex_;
  sim::Ring<const Message*> queued_;
  double buffered_bytes_ = 0;
  sim::Ring<Worker*> blocked_;
};

}  // namespace pgstatsim
