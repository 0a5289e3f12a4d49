#pragma once

#include <cstddef>
#include <cstdint>

namespace commtest::kit {

// SplitMix64. Unlike the standard engines of its quality, it costs nothing to seed.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31U);
  }
  int below(std::size_t limit) { return static_cast<int>(next() % limit); }
  bool one_in(int chances) { return below(chances) == 0; }

 private:
  std::uint64_t state_;
};

}  // namespace commtest::kit
