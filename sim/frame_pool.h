#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace pgstatsim::sim {

/// Recycles coroutine frames by size, so that a warm simulation allocates nothing. O(1).
class FramePool {
 public:
  void* allocate(std::size_t bytes) {
    const std::size_t units = units_for(bytes);
    if (units >= free_lists_.size()) free_lists_.resize(units + 1);
    Header* header = free_lists_[units];
    if (header == nullptr) {
      header = blocks_.emplace_back(units + 1).data();
      header->pool = this;
    }
    free_lists_[units] = header->next_free;
    mark(header + 1, bytes, true);
    return header + 1;
  }

  static void release(void* frame, std::size_t bytes) {
    Header* header = static_cast<Header*>(frame) - 1;
    Header*& free_list = header->pool->free_lists_[units_for(bytes)];
    header->next_free = free_list;
    free_list = header;
    mark(frame, bytes, false);
  }

 private:
  struct alignas(std::max_align_t) Header {
    FramePool* pool = nullptr;
    Header* next_free = nullptr;
  };

  /// Otherwise AddressSanitizer would miss the use of a frame that has ended.
  static void mark([[maybe_unused]] void* frame, [[maybe_unused]] std::size_t bytes,
                   [[maybe_unused]] bool is_in_use) {
#ifdef __SANITIZE_ADDRESS__
    (is_in_use ? __asan_unpoison_memory_region : __asan_poison_memory_region)(frame, bytes);
#endif
  }

  static std::size_t units_for(std::size_t bytes) {
    return (bytes + sizeof(Header) - 1) / sizeof(Header);
  }

  std::vector<Header*> free_lists_;
  std::vector<std::vector<Header>> blocks_;
};

}  // namespace pgstatsim::sim
