#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "pgstatsim/input_error.h"

namespace pgstatsim {

/// A scenario: values as the command line takes them, by the names of docs/reference.md. The
/// library opens no file, so the workload must be synthetic or built in.
using Parameters = std::map<std::string, std::string>;

struct Options {
  /// The JSON of machine profiles, by the names under which the parameter `machine` finds them.
  std::map<std::string, std::string> machine_profiles = {};

  /// Called many times a second, and only on the calling thread, though a prediction uses all
  /// cores. It stops a prediction by throwing.
  std::function<void()> check_interrupt = {};
};

/// The part of one cause that is spent waiting for one resource, asleep or not.
struct Wait {
  std::string resource;
  std::string cause;
  double time_us = 0;  ///< Of a transaction.
  double loss_points = 0;
};

/// What one feature costs, against a server without statistics.
struct BillLine {
  std::string feature;
  double loss_points = 0;  ///< Of the capacity. The lines add up to its loss.
  double time_us = 0;      ///< Of a transaction, with its waits.
  double longest_pause_ms = 0;
  double pauses_per_s = 0;  ///< Of that kind.
  double written_bytes_per_day = 0;
};

/// What statistics cost in one scenario. docs/reference.md explains every name.
struct Prediction {
  std::string machine;
  std::string evidence;
  std::string bottleneck;
  /// tps, loss_pct and so on; absent where they do not apply.
  std::map<std::string, double> figures;
  std::map<std::string, double> time_us;      ///< Of a transaction, by cause, with its waits.
  std::map<std::string, double> loss_points;  ///< By cause, against a server without statistics.
  std::vector<std::string> warnings;
  std::vector<Wait> waits = {};  ///< The longest first.

  /// Why the interval is too wide to tell, to follow "because". Empty if it is not.
  std::string unknown = {};
  std::vector<BillLine> bill = {};  ///< The costliest first.
};

/// Runs the scenario's server and its base on the same random numbers. Several threads may call it
/// at once. Throws InputError.
Prediction predict(const Parameters& parameters, const Options& options = {});

}  // namespace pgstatsim
