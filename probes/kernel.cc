#include <fcntl.h>
#include <semaphore.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "pgstatsim/input_error.h"
#include "probes/probes.h"
#include "probes/timing.h"

namespace pgstatsim::probes {
namespace {

constexpr int kHandOvers = 1'000;
constexpr int kAppends = 500;

/// PostgreSQL's kind. Those of the standard library spin before they sleep.
class Semaphore {
 public:
  Semaphore() { sem_init(&semaphore_, 1, 0); }
  Semaphore(const Semaphore&) = delete;
  Semaphore& operator=(const Semaphore&) = delete;
  ~Semaphore() { sem_destroy(&semaphore_); }

  void post() { sem_post(&semaphore_); }
  void wait() {
    while (sem_wait(&semaphore_) != 0) {
    }
  }

 private:
  sem_t semaphore_{};
};

[[noreturn]] void refuse_file(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  unlink(path.c_str());
  throw InputError(path + ": cannot be written: " + cause);
}

int open_for_append(const std::string& path) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg)
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) refuse_file(path);
  return file;
}

}  // namespace

double system_call_ns() {
  return ns_per_call(10 * kHandOvers, [] { keep(getppid()); });
}

double hand_over_ns(int first_cpu, int second_cpu) {
  return median_of([&] {
    Semaphore there;
    Semaphore back;
    double total_ns = 0;
    const auto serve = [&] {
      for (int turn = 0; turn < kHandOvers; ++turn) {
        there.post();
        back.wait();
      }
    };
    const auto answer = [&] {
      for (int turn = 0; turn < kHandOvers; ++turn) {
        there.wait();
        back.post();
      }
    };
    run_pinned(first_cpu, [&] { total_ns = elapsed_ns(serve); }, second_cpu, answer);
    return total_ns / (2 * kHandOvers);
  });
}

AppendTimes append_times(const std::string& path, std::size_t text_bytes) {
  const std::string text(text_bytes, 'x');
  AppendTimes times;
  times.open_and_close_ns = ns_per_call(kAppends, [&] { close(open_for_append(path)); });
  const int file = open_for_append(path);
  off_t extent = 0;
  bool is_written = true;
  times.write_ns = ns_per_call(kAppends, [&] {
    is_written &= pwrite(file, text.data(), text.size(), extent) == std::ssize(text);
    extent += std::ssize(text);
  });
  close(file);
  if (!is_written) refuse_file(path);
  unlink(path.c_str());
  return times;
}

}  // namespace pgstatsim::probes
