#include "core/accept/model.hpp"

#include <numeric>

namespace commtest::accept {

double quantile(int figure, std::vector<double> values, double share) {
  std::erase(values, 0);
  if (values.empty()) return 0;
  const auto from_worst = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  const auto place = figure != kDelay ? values.begin() + from_worst : values.end() - 1 - from_worst;
  std::ranges::nth_element(values, place);
  return *place;
}

std::vector<int> first_numbers(std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace commtest::accept
