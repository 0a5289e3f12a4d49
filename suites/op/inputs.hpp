#pragma once

#include <cstdint>
#include <span>

#include "suites/op/element.hpp"

// Inputs for one position of the vector, one for each rank. They are full of boundary values, yet
// every partial result over any of them, in any association, is exact and in range. So the standard
// allows just one answer.
namespace commtest::suites::op {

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

using Column = std::span<Value>;
using Draw = void(const Type&, Random&, Column);

Draw draw_anything;
Draw draw_few_distinct;  // so that at any number of ranks an extreme is often one rank's alone
Draw draw_ties;
Draw draw_terms;
Draw draw_factors;
Draw draw_mostly_true;
Draw draw_mostly_false;
Draw draw_mostly_ones;
Draw draw_mostly_zeros;

}  // namespace commtest::suites::op
