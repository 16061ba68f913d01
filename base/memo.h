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
  template <typename Compute>
  auto recall(const std::string& key, Compute compute) {
    using Result = decltype(compute());
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = results_.find(key); found != results_.end()) {
        return std::static_pointer_cast<const Result>(found->second.first);
      }
    }
    auto result = std::make_shared<const Result>(compute());
    keep(key, result, key.size() + result->size_bytes());
    return result;
  }

 private:
  static constexpr std::size_t kCapacityBytes = std::size_t{64} << 20U;

  void keep(const std::string& key, const std::shared_ptr<const void>& result, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (!results_.try_emplace(key, result, bytes).second) return;
    oldest_first_.push_back(key);
    for (bytes_ += bytes; bytes_ > kCapacityBytes && results_.size() > 1;
         oldest_first_.pop_front()) {
      bytes_ -= results_.extract(oldest_first_.front()).mapped().second;
    }
  }

  std::mutex mutex_;
  std::map<std::string, std::pair<std::shared_ptr<const void>, std::size_t>> results_;
  std::deque<std::string> oldest_first_;
  std::size_t bytes_ = 0;
};

}  // namespace pgstatsim
