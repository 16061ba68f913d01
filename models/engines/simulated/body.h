#pragma once

#include <cstddef>
#include <vector>

#include "models/feature/steps.h"

namespace pgstatsim {

/// A list of steps as a backend runs it. Most steps only spend time, and those take no call.
class Body {
 public:
  /// Neighbours on one account become one charge.
  void add_charge(Account account, const Amount& compute_ns, const Amount& stall_ns);
  void add_routine(Routine routine);

  bool is_empty() const { return stages_.empty(); }

  /// Most routines return without waiting, and then no coroutine is needed to call the next.
  sim::Task run(Worker& backend, Statement statement) const {
    return run_from(0, backend, statement);
  }

 private:
  struct Charge {
    Account account;
    Amount compute_ns;
    Amount stall_ns;
  };

  /// Its charges come first. Only the last stage may lack a routine.
  struct Stage {
    std::vector<Charge> charges;
    Routine routine;
  };

  Stage& open_stage();
  sim::Task run_from(std::size_t first, Worker& backend, Statement statement) const;
  sim::Task finish(sim::Task waiting, std::size_t next, Worker& backend, Statement statement) const;

  std::vector<Stage> stages_;
};

}  // namespace pgstatsim
