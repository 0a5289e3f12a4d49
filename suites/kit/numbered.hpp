#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/harness/context.hpp"

// Messages of MPI_INT that tell who sent them, for cases in which the data itself is not on trial.
namespace commtest::kit {

// The first element is `serial`, which must not be negative.
std::vector<int> numbered(int count, int serial);

// first, first + 1, and so on.
std::vector<int> counting_from(int first, int count);

// Room for one, which holds no element of any.
std::vector<int> unwritten(int count);

// One check: `data` is that message.
bool check_numbered(harness::Context& t, std::string_view subject, std::span<const int> data,
                    int serial);

}  // namespace commtest::kit
