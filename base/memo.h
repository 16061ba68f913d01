#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace pgstatsim {

/// Keeps the last few costly results that several predictions can share. Thread-safe.
class Memo {
 public:
  /// What `compute()` returns, which must follow from `key` alone. A key stands for one type.
  /// A thread that asks while another computes it waits for that.
  template <typename Compute>
  auto recall(const std::string& key, Compute compute) {
    using Result = decltype(compute());
    const std::shared_ptr<Slot> slot = slot_of(key);
    const std::scoped_lock computing(slot->mutex);
    if (!slot->result) {
      auto result = std::make_shared<const Result>(compute());
      slot->result = result;
      keep(key, key.size() + result->size_bytes());
    }
    return std::static_pointer_cast<const Result>(slot->result);
  }

 private:
  static constexpr std::size_t kCapacityBytes = std::size_t{64} << 20U;

  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const void> result;
  };

  std::shared_ptr<Slot> slot_of(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Slot>& slot = slots_[key];
    if (!slot) slot = std::make_shared<Slot>();
    return slot;
  }

  void keep(const std::string& key, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    oldest_first_.emplace_back(key, bytes);
    for (bytes_ += bytes; bytes_ > kCapacityBytes && oldest_first_.size() > 1;
         oldest_first_.pop_front()) {
      slots_.erase(oldest_first_.front().first);
      bytes_ -= oldest_first_.front().second;
    }
  }

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Slot>> slots_;
  std::deque<std::pair<std::string, std::size_t>> oldest_first_;  // With their bytes.
  std::size_t bytes_ = 0;
};

}  // namespace pgstatsim
