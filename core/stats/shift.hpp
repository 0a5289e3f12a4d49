#pragma once

#include <cstddef>
#include <optional>

#include "core/stats/summary.hpp"

// How far one sample lies above another, by ranks: nothing is assumed of their distribution.
namespace commtest::stats {

struct Shift {
  double estimate = 0;
  std::optional<Interval> interval;  // none if the samples are too small for the confidence asked
};

// The chance that, of the n x m pairs between two samples of one distribution, at most `pairs`
// have the first sample's value above the second's: the lower tail of Mann and Whitney's U.
double rank_tail(std::size_t n, std::size_t m, double pairs);

// Hodges and Lehmann's estimate: the median of all differences, after minus before.
double shift_between(Values before, Values after);

// The same with an interval, which misses the true shift with a probability of at most `alpha`.
Shift rank_shift(Values before, Values after, double alpha);

}  // namespace commtest::stats
