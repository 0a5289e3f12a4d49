#include "core/support/rank_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "core/support/json_struct.hpp"

namespace commtest {

RankSet::RankSet(std::initializer_list<int> ranks) {
  for (const int rank : ranks) add(rank);
}

RankSet RankSet::of(const std::vector<int>& ranks) {
  RankSet set;
  for (const int rank : ranks) set.add(rank);
  return set;
}

RankSet RankSet::all(int size) {
  RankSet set;
  set.add_range(0, size - 1);
  return set;
}

void RankSet::add_range(int first, int last) {
  if (last < first) return;
  auto begin = std::ranges::lower_bound(ranges_, first - 1LL, {},
                                        [](const Range& range) { return range.second + 0LL; });
  auto end = begin;
  for (; end != ranges_.end() && end->first <= last + 1LL; ++end) {
    first = std::min(first, end->first);
    last = std::max(last, end->second);
  }
  ranges_.insert(ranges_.erase(begin, end), {first, last});
}

void RankSet::add(const RankSet& other) {
  if (other.empty()) return;
  // In order, so that no insertion moves the ranges after it.
  const auto tail = std::ranges::lower_bound(ranges_, other.ranges_.front());
  std::vector<Range> merged;
  std::merge(tail, ranges_.end(), other.ranges_.begin(), other.ranges_.end(),
             std::back_inserter(merged));
  ranges_.erase(tail, ranges_.end());
  for (const auto& [first, last] : merged) add_range(first, last);
}

RankSet RankSet::without(const RankSet& other) const {
  RankSet rest;
  for (auto [first, last] : ranges_) {
    for (auto cut = std::ranges::lower_bound(other.ranges_, first, {}, &Range::second);
         cut != other.ranges_.end() && cut->first <= last; ++cut) {
      rest.add_range(first, cut->first - 1);
      first = cut->second + 1;
    }
    rest.add_range(first, last);
  }
  return rest;
}

bool RankSet::contains(int rank) const {
  const auto range = std::ranges::lower_bound(ranges_, rank, {}, &Range::second);
  return range != ranges_.end() && range->first <= rank;
}

int RankSet::size() const {
  int count = 0;
  for (const auto& [first, last] : ranges_) count += last - first + 1;
  return count;
}

int RankSet::at(int index) const {
  for (const auto& [first, last] : ranges_) {
    if (index <= last - first) return first + index;
    index -= last - first + 1;
  }
  throw std::out_of_range("RankSet::at");
}

int RankSet::index_of(int rank) const {
  int lower = 0;
  for (const auto& [first, last] : ranges_) lower += std::clamp(rank, first, last + 1) - first;
  return lower;
}

std::vector<int> RankSet::list() const {
  std::vector<int> ranks;
  for (const auto& [first, last] : ranges_) {
    for (int rank = first; rank <= last; ++rank) ranks.push_back(rank);
  }
  return ranks;
}

std::string RankSet::text() const {
  std::string result;
  for (const auto& [first, last] : ranges_) {
    if (!result.empty()) result += ',';
    result += first == last ? fmt::format("{}", first) : fmt::format("{}-{}", first, last);
  }
  return result;
}

std::string RankSet::phrase() const {
  if (empty()) return "no rank";
  return (size() == 1 ? "rank " : "ranks ") + text();
}

void to_json(Json& json, const RankSet& value) { json = value.ranges(); }

void from_json(const Json& json, RankSet& value) {
  value = {};
  for (const auto& [first, last] : json.get<std::vector<RankSet::Range>>()) {
    if (first < 0 || last < first || last == std::numeric_limits<int>::max()) {
      throw Json::other_error::create(0, fmt::format("{} to {} is no range of ranks", first, last),
                                      &json);
    }
    value.add_range(first, last);
  }
}

}  // namespace commtest
