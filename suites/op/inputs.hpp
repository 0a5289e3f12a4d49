#pragma once

#include <cstdint>
#include <span>

#include "suites/kit/element.hpp"
#include "suites/kit/random.hpp"

// Inputs for one position of the vector, one for each rank. They are full of boundary values, yet
// every partial result over any of them, in any association, is exact and in range. So the standard
// allows just one answer.
namespace commtest::suites::op {

using namespace kit;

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
