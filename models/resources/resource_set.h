#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <tuple>
#include <typeindex>

#include "models/resources/host.h"

namespace pgstatsim {

/// The locks, files and processes of one simulated server, each made when it is first asked for.
class ResourceSet {
 public:
  explicit ResourceSet(Host& host) : host_(host) {}

  Host& host() const { return host_; }

  /// Whoever names the same resource and index gets the same instance. O(log instances).
  template <typename Instance, typename Declaration>
  Instance& of(const Declaration& resource, std::size_t index = 0) {
    std::shared_ptr<void>& instance = instances_[{&resource, typeid(Instance), index}];
    if (!instance) instance = std::make_shared<Instance>(host_, resource);
    return *static_cast<Instance*>(instance.get());
  }

 private:
  Host& host_;
  std::map<std::tuple<const void*, std::type_index, std::size_t>, std::shared_ptr<void>> instances_;
};

}  // namespace pgstatsim
