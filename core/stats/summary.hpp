#pragma once

#include <span>
#include <vector>

// Every function here needs at least one value.
namespace commtest::stats {

using Values = std::span<const double>;

struct Interval {
  double low = 0;
  double high = 0;
};

double mean(Values values);

// Interpolates between the two nearest order statistics.
double quantile(Values values, double fraction);
inline double median(Values values) { return quantile(values, 0.5); }

// A 95% interval for the median of independent values, whatever their distribution. Fewer than six
// values allow none, and give their range.
Interval median_interval(Values values);

// A 95% interval for the median of positive values in time order. Neighbours are not independent,
// so the spread is taken between the medians of ten consecutive batches.
Interval serial_median_interval(Values values);

// The t that Student's distribution exceeds, in either direction, with this probability.
double critical_t(double degrees_of_freedom, double alpha);

// The upper tail of the binomial distribution.
double chance_of_at_least(int successes, int trials, double probability);

}  // namespace commtest::stats
