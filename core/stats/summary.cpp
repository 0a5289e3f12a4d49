#include "core/stats/summary.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace commtest::stats {
namespace {

constexpr double kAlpha = 0.05;
constexpr std::size_t kBatches = 10;

}  // namespace

double mean(Values values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double quantile(Values values, double fraction) {
  std::vector<double> order(values.begin(), values.end());
  const double position = fraction * static_cast<double>(order.size() - 1);
  const auto below = order.begin() + static_cast<std::ptrdiff_t>(position);
  std::ranges::nth_element(order, below);
  if (below + 1 == order.end()) return *below;
  const double above = *std::min_element(below + 1, order.end());
  return std::lerp(*below, above, position - std::floor(position));
}

Interval median_interval(Values values) {
  std::vector<double> order(values.begin(), values.end());
  std::ranges::sort(order);
  const boost::math::binomial below_median(static_cast<double>(order.size()), 0.5);
  std::size_t left_out = 0;
  while (cdf(below_median, static_cast<double>(left_out + 1)) <= kAlpha / 2) ++left_out;
  return {order[left_out], order[order.size() - 1 - left_out]};
}

Interval serial_median_interval(Values values) {
  if (values.size() < kBatches) return median_interval(values);
  std::vector<double> levels;
  for (std::size_t batch = 0; batch < kBatches; ++batch) {
    const std::size_t first = values.size() * batch / kBatches;
    const std::size_t last = values.size() * (batch + 1) / kBatches;
    levels.push_back(std::log(median(values.subspan(first, last - first))));
  }
  const double centre = mean(levels);
  double squares = 0;
  for (const double level : levels) squares += (level - centre) * (level - centre);
  const double error = std::sqrt(squares / (kBatches * (kBatches - 1)));
  const double factor = std::exp(critical_t(kBatches - 1, kAlpha) * error);
  const double middle = median(values);
  return {middle / factor, middle * factor};
}

double critical_t(double degrees_of_freedom, double alpha) {
  return boost::math::quantile(complement(boost::math::students_t(degrees_of_freedom), alpha / 2));
}

double chance_of_at_least(int successes, int trials, double probability) {
  if (successes == 0) return 1;
  return cdf(complement(boost::math::binomial(trials, probability), successes - 1));
}

}  // namespace commtest::stats
