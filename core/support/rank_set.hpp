#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "core/support/json_fwd.hpp"

namespace commtest {

// A set of ranks kept as ranges, so that "all of 100,000" costs as little as "one".
class RankSet {
 public:
  using Range = std::pair<int, int>;  // first and last, inclusive

  RankSet() = default;
  RankSet(std::initializer_list<int> ranks);
  static RankSet of(const std::vector<int>& ranks);
  static RankSet all(int size);

  void add(int rank) { add_range(rank, rank); }
  void add_range(int first, int last);
  void add(const RankSet& other);
  RankSet without(const RankSet& other) const;

  bool empty() const { return ranges_.empty(); }
  bool contains(int rank) const;
  int size() const;
  int at(int index) const;       // the index-th lowest member
  int index_of(int rank) const;  // how many members are lower
  const std::vector<Range>& ranges() const { return ranges_; }
  std::vector<int> list() const;

  std::string text() const;    // "0-3,7"
  std::string phrase() const;  // "rank 3", "ranks 0-3,7"

  bool operator==(const RankSet&) const = default;

 private:
  std::vector<Range> ranges_;
};

COMMTEST_DECLARE_JSON(RankSet);  // as its ranges

}  // namespace commtest
