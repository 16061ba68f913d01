#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace pgstatsim::pgss {

/// The size of pgss_query_texts.stat, and the rule for compacting it. It needs no clock.
///
/// Every miss appends its text, and eviction frees nothing. A compaction rewrites the live texts
/// once the file holds at least 512 bytes, and twice the mean text, for each of `max` entries.
class TextFile {
 public:
  explicit TextFile(int max) : max_(max) {}

  static double compaction_threshold_bytes(int max, double mean_record_bytes) {
    return max * std::max(kLeastBytesPerEntry, kMostBloat * mean_record_bytes);
  }

  void append(std::uint32_t text_bytes) {
    extent_bytes_ += text_bytes + 1;
    peak_bytes_ = std::max(peak_bytes_, extent_bytes_);
  }

  bool needs_compaction() const {
    return extent_bytes_ >= compaction_threshold_bytes(max_, mean_record_bytes_);
  }

  void compact(double live_bytes, double live_texts) {
    extent_bytes_ = live_bytes;
    if (live_texts > 0) mean_record_bytes_ = std::floor(live_bytes / live_texts);
    ++compactions_;
  }

  /// An eviction pass measures the mean anew.
  void set_mean_record_bytes(double bytes) { mean_record_bytes_ = bytes; }

  double extent_bytes() const { return extent_bytes_; }
  double peak_bytes() const { return peak_bytes_; }
  std::uint64_t compactions() const { return compactions_; }

 private:
  // PostgreSQL's own constants.
  static constexpr double kLeastBytesPerEntry = 512;
  static constexpr double kMostBloat = 2;
  static constexpr double kAssumedRecordBytes = 1024;

  int max_;
  double mean_record_bytes_ = kAssumedRecordBytes;
  double extent_bytes_ = 0;
  double peak_bytes_ = 0;
  std::uint64_t compactions_ = 0;
};

}  // namespace pgstatsim::pgss
