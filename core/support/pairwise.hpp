#pragma once

#include <functional>
#include <vector>

namespace commtest {

// One value from each axis: an index below that axis's size.
using Combination = std::vector<int>;
using CombinationVisitor = std::function<void(const Combination&)>;

// Visits few combinations, yet any two values of any two axes meet in one of them. There are about
// as many as the product of the two largest sizes. The sequence depends on the sizes alone.
void for_each_pairwise(const std::vector<int>& sizes, const CombinationVisitor& visit);

void for_each_combination(const std::vector<int>& sizes, const CombinationVisitor& visit);

}  // namespace commtest
