#include "core/support/pairwise.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace commtest {
namespace {

constexpr int kOpen = -1;

// Which values of different axes have met so far.
class Meetings {
 public:
  explicit Meetings(const std::vector<int>& sizes) : starts_(sizes.size() + 1) {
    std::partial_sum(sizes.begin(), sizes.end(), starts_.begin() + 1);
    met_.resize(starts_.back() * starts_.back());
  }

  // How many of the values chosen in `row` have yet to meet this one.
  int strangers(const Combination& row, std::size_t axis, int value) const {
    int count = 0;
    for (std::size_t other = 0; other < row.size(); ++other) {
      if (other != axis && row[other] != kOpen && !met_[at(axis, value, other, row[other])])
        ++count;
    }
    return count;
  }

  void add(const Combination& row) {
    for (std::size_t a = 0; a < row.size(); ++a) {
      for (std::size_t b = 0; b < row.size(); ++b) met_[at(a, row[a], b, row[b])] = true;
    }
  }

 private:
  std::size_t at(std::size_t axis, int value, std::size_t other_axis, int other_value) const {
    return (starts_[axis] + value) * starts_.back() + starts_[other_axis] + other_value;
  }

  std::vector<std::size_t> starts_;
  std::vector<bool> met_;
};

// Gives each open axis the value that brings the most new meetings. Ties fall at random, which
// spreads the rows over the triples as well.
void complete(Combination& row, const std::vector<int>& sizes, const Meetings& meetings,
              std::minstd_rand& random) {
  for (std::size_t axis = 0; axis < row.size(); ++axis) {
    if (row[axis] != kOpen) continue;
    const int first = static_cast<int>(random() % sizes[axis]);
    int most = -1;
    for (int step = 0; step < sizes[axis]; ++step) {
      const int value = (first + step) % sizes[axis];
      if (const int gain = meetings.strangers(row, axis, value); gain > most) {
        most = gain;
        row[axis] = value;
      }
    }
  }
}

std::vector<std::pair<std::size_t, std::size_t>> largest_first(const std::vector<int>& sizes) {
  std::vector<std::pair<std::size_t, std::size_t>> axes;
  for (std::size_t a = 0; a < sizes.size(); ++a) {
    for (std::size_t b = a + 1; b < sizes.size(); ++b) axes.emplace_back(a, b);
  }
  std::ranges::stable_sort(axes, std::greater(),
                           [&](const auto& two) { return sizes[two.first] * sizes[two.second]; });
  return axes;
}

}  // namespace

void for_each_pairwise(const std::vector<int>& sizes, const CombinationVisitor& visit) {
  if (sizes.size() < 2 || std::ranges::count(sizes, 0) > 0) {
    for_each_combination(sizes, visit);
    return;
  }
  Meetings meetings(sizes);
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): every caller must agree
  for (const auto& [a, b] : largest_first(sizes)) {
    for_each_combination({sizes[a], sizes[b]}, [&, a = a, b = b](const Combination& two) {
      Combination row(sizes.size(), kOpen);
      row[a] = two[0];
      if (meetings.strangers(row, b, two[1]) == 0) return;
      row[b] = two[1];
      complete(row, sizes, meetings, random);
      meetings.add(row);
      visit(row);
    });
  }
}

void for_each_combination(const std::vector<int>& sizes, const CombinationVisitor& visit) {
  if (std::ranges::count(sizes, 0) > 0) return;
  Combination row(sizes.size());
  while (true) {
    visit(row);
    std::size_t axis = row.size();
    for (; axis > 0 && ++row[axis - 1] == sizes[axis - 1]; --axis) row[axis - 1] = 0;
    if (axis == 0) return;
  }
}

}  // namespace commtest
