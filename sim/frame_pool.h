#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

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
    return header + 1;
  }

  static void release(void* frame, std::size_t bytes) {
    Header* header = static_cast<Header*>(frame) - 1;
    Header*& free_list = header->pool->free_lists_[units_for(bytes)];
    header->next_free = free_list;
    free_list = header;
  }

 private:
  struct alignas(std::max_align_t) Header {
    FramePool* pool = nullptr;
    Header* next_free = nullptr;
  };

  static std::size_t units_for(std::size_t bytes) {
    return (bytes + sizeof(Header) - 1) / sizeof(Header);
  }

  std::vector<Header*> free_lists_;
  std::vector<std::vector<Header>> blocks_;
};

}  // namespace pgstatsim::sim
