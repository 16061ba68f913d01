#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "sim/inline.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace pgstatsim::sim {

/// Recycles coroutine frames by size, so that a warm simulation allocates nothing. O(1).
class FramePool {
 public:
  PGSTATSIM_INLINE void* allocate(std::size_t bytes) {
    const std::size_t units = (bytes + sizeof(Header) - 1) / sizeof(Header);
    Header*& free_list = free_lists_.at(units);
    Header* header = free_list == nullptr ? new_block(units) : free_list;
    free_list = header->next_free;
    mark(header + 1, bytes, true);
    return header + 1;
  }

  PGSTATSIM_INLINE static void release(void* frame, std::size_t bytes) {
    Header* header = static_cast<Header*>(frame) - 1;
    header->next_free = *header->free_list;
    *header->free_list = header;
    mark(frame, bytes, false);
  }

 private:
  struct alignas(std::max_align_t) Header {
    Header** free_list = nullptr;
    Header* next_free = nullptr;
  };

  /// Frames of up to 8 kB.
  static constexpr std::size_t kSizes = 512;

  [[gnu::noinline]] Header* new_block(std::size_t units) {
    Header* header = blocks_.emplace_back(units + 1).data();
    header->free_list = &free_lists_[units];
    return header;
  }

  /// Otherwise AddressSanitizer would miss the use of a frame that has ended.
  static void mark([[maybe_unused]] void* frame, [[maybe_unused]] std::size_t bytes,
                   [[maybe_unused]] bool is_in_use) {
#ifdef __SANITIZE_ADDRESS__
    (is_in_use ? __asan_unpoison_memory_region : __asan_poison_memory_region)(frame, bytes);
#endif
  }

  std::array<Header*, kSizes> free_lists_{};
  std::vector<std::vector<Header>> blocks_;
};

}  // namespace pgstatsim::sim
