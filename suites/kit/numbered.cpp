#include "suites/kit/numbered.hpp"

#include <numeric>

namespace commtest::kit {
namespace {

constexpr int kUnwrittenInt = -7;

int numbered_element(int serial, std::size_t index) {
  return static_cast<int>((serial + index * 1'000'003) % (std::size_t{1} << 31));
}

}  // namespace

std::vector<int> numbered(int count, int serial) {
  std::vector<int> data(count);
  for (std::size_t i = 0; i < data.size(); ++i) data[i] = numbered_element(serial, i);
  return data;
}

std::vector<int> counting_from(int first, int count) {
  std::vector<int> data(count);
  std::iota(data.begin(), data.end(), first);
  return data;
}

std::vector<int> unwritten(int count) {
  std::vector<int> data(count, kUnwrittenInt);
  return data;
}

bool check_numbered(harness::Context& t, std::string_view subject, std::span<const int> data,
                    int serial) {
  for (std::size_t i = 0; i < data.size(); ++i) {
    const int expected = numbered_element(serial, i);
    if (data[i] == expected) continue;
    const bool is_unwritten = data[i] == kUnwrittenInt;
    return t.fail(
        subject,
        shown_by(is_unwritten ? ProblemKind::unwritten : ProblemKind::wrong_value,
                 is_unwritten ? "leaves data unwritten" : "gives wrong data",
                 fmt::format("element {}", i), std::to_string(expected), std::to_string(data[i])));
  }
  return t.passed();
}

}  // namespace commtest::kit
