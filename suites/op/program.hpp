#pragma once

#include <string_view>

#include "core/harness/problem.hpp"
#include "suites/op/trial.hpp"

// A reduction as Problem::trial, from which program_for() writes a program.
namespace commtest::suites::op {

// The key for the place, in the oracle's endless vector, of an element that was wrong.
constexpr const char* kWrongPosition = "position";

// The end of a label. It lives until the next call.
std::string_view label_of(const Trial& trial, std::int64_t phase, const harness::Arguments& groups);

}  // namespace commtest::suites::op
