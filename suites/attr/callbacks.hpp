#pragma once

#include <vector>

#include "suites/attr/family.hpp"

namespace commtest::suites::attr {

// One run of a watched callback, with all that it was given.
struct Callback {
  enum class Kind { copy, remove };

  Kind kind;
  Handle object;
  int keyval;
  Value value;
  void* state;
  int twin;

  bool operator==(const Callback&) const = default;
};

using CallbackRuns = std::vector<Callback>;

// Checks that `call` ran just the expected callbacks, each once, in any order.
void check_callbacks(harness::Context& t, const char* call, CallbackRuns observed,
                     const CallbackRuns& expected);

}  // namespace commtest::suites::attr
