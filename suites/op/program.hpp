#pragma once

#include <string_view>

#include "core/harness/program.hpp"
#include "suites/kit/stored_trial.hpp"
#include "suites/op/trial.hpp"

// A reduction as Problem::trial, and back as a program.
namespace commtest::suites::op {

// The key for the place, in the oracle's endless vector, of an element that was wrong.
constexpr const char* kWrongPosition = "position";

// The end of a label. It lives until the next call.
std::string_view label_of(const Trial& trial, std::int64_t phase, const harness::Arguments& groups);

harness::Program program_for(const StoredTrial& stored);

}  // namespace commtest::suites::op
