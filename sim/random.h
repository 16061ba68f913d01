#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "sim/inline.h"

namespace pgstatsim::sim {

__extension__ using Uint128 = unsigned __int128;

/// 2^64 over the golden ratio. Its multiples are spread evenly over all words.
inline constexpr std::uint64_t kGoldenRatioBits = 0x9e3779b97f4a7c15U;

/// Scrambles 64 bits, one to one (the finalizer of Steele, Lea and Flood's SplitMix).
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// A random stream that drives Boost.Random's distributions. Each client has its own, so two
/// servers can be sent the same statements; hence SplitMix, whose state is a single word.
class Random {
 public:
  using result_type = std::uint64_t;

  Random(std::uint64_t seed, std::uint64_t stream) : state_(scramble(scramble(seed) + stream)) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() { return scramble(state_ += kGoldenRatioBits); }

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>((*this)() >> 11U) * 0x1p-53; }

  /// Uniform on 0 .. count - 1.
  std::uint64_t below(std::uint64_t count) {
    return static_cast<std::uint64_t>((Uint128{(*this)()} * count) >> 64U);
  }

  bool chance(double probability) { return uniform() < probability; }

  /// Each is drawn one call ahead, since the processor would otherwise stand still for it.
  PGSTATSIM_INLINE double exponential(double mean) {
    if (next_exponential_ < 0) [[unlikely]] {
      next_exponential_ = draw_exponential();
    }
    return mean * std::exchange(next_exponential_, draw_exponential());
  }

 private:
  static constexpr std::size_t kLayers = 256;

  /// Of boxes of equal area that cover the density, from the bottom up, and then a zero.
  static const std::array<double, kLayers + 1> kLayerWidths;

  /// By Marsaglia and Tsang's ziggurat, as Boost's is, but with its usual case in a few
  /// instructions.
  PGSTATSIM_INLINE double draw_exponential() {
    const std::uint64_t bits = (*this)();
    const std::size_t layer = bits % kLayers;
    const double x = static_cast<double>(bits >> 11U) * 0x1p-53 * kLayerWidths[layer];
    return x < kLayerWidths[layer + 1] ? x : exponential_at_edge(layer, x);
  }

  double exponential_at_edge(std::size_t layer, double x);

  std::uint64_t state_;
  double next_exponential_ = -1;
};

}  // namespace pgstatsim::sim
