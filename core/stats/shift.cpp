#include "core/stats/shift.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace commtest::stats {
namespace {

// Above this size of the smaller sample the normal approximation is close, and errs on the safe
// side in the tails.
constexpr std::size_t kLargestExact = 20;

// Counts orderings through the coefficients of the Gaussian binomial (small + large, small).
double exact_tail(std::size_t small, std::size_t large, std::size_t pairs) {
  std::vector<double> ways(pairs + 1);
  ways[0] = 1;
  double orderings = 1;
  for (std::size_t i = 1; i <= small; ++i) {
    for (std::size_t u = pairs; u >= large + i; --u) ways[u] -= ways[u - large - i];
    for (std::size_t u = i; u <= pairs; ++u) ways[u] += ways[u - i];
    orderings *= static_cast<double>(large + i) / static_cast<double>(i);
  }
  return std::accumulate(ways.begin(), ways.end(), 0.0) / orderings;
}

// All differences, after minus before, in ascending order. There are too many to store.
class Differences {
 public:
  Differences(Values before, Values after)
      : before_(before.begin(), before.end()), after_(after.begin(), after.end()) {
    std::ranges::sort(before_);
    std::ranges::sort(after_);
  }

  std::size_t size() const { return before_.size() * after_.size(); }
  double median() const { return std::midpoint(at((size() - 1) / 2), at(size() / 2)); }

  double at(std::size_t index) const {
    Interval range{after_.front() - before_.back(), after_.back() - before_.front()};
    while (range.low < range.high) {
      const double middle = std::midpoint(range.low, range.high);
      const double limit = middle < range.high ? middle : range.low;
      Interval nearest = range;  // the differences on either side of the limit
      std::size_t up_to_limit = 0;
      std::size_t taken = 0;
      for (const double first : before_) {
        while (taken < after_.size() && after_[taken] - first <= limit) ++taken;
        up_to_limit += taken;
        if (taken > 0) nearest.low = std::max(nearest.low, after_[taken - 1] - first);
        if (taken < after_.size()) nearest.high = std::min(nearest.high, after_[taken] - first);
      }
      range = up_to_limit > index ? Interval{range.low, nearest.low}
                                  : Interval{nearest.high, range.high};
    }
    return range.low;
  }

 private:
  std::vector<double> before_;
  std::vector<double> after_;
};

// How many differences at each end lie at or beyond the limits of the interval.
std::size_t critical_pairs(std::size_t n, std::size_t m, double alpha) {
  std::size_t low = 0;
  std::size_t high = n * m / 2;
  while (low < high) {
    const std::size_t middle = std::midpoint(low, high);
    if (2 * rank_tail(n, m, static_cast<double>(middle)) <= alpha) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace

double rank_tail(std::size_t n, std::size_t m, double pairs) {
  const auto [small, large] = std::minmax(n, m);
  if (small <= kLargestExact) {
    return exact_tail(small, large, static_cast<std::size_t>(std::ceil(pairs)));
  }
  const auto all_pairs = static_cast<double>(n * m);
  const double variance = all_pairs * static_cast<double>(n + m + 1) / 12;
  return std::erfc((all_pairs / 2 - pairs - 0.5) / std::sqrt(2 * variance)) / 2;
}

double shift_between(Values before, Values after) { return Differences(before, after).median(); }

Shift rank_shift(Values before, Values after, double alpha) {
  const Differences all(before, after);
  Shift shift{.estimate = all.median()};
  if (const std::size_t pairs = critical_pairs(before.size(), after.size(), alpha)) {
    shift.interval = {all.at(pairs - 1), all.at(all.size() - pairs)};
  }
  return shift;
}

}  // namespace commtest::stats
