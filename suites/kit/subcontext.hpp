#pragma once

#include <functional>

#include "core/harness/context.hpp"

// A thread or a spawned process cannot use its case's Context. It checks with one of its own, and
// the case adopts what it finds.
namespace commtest::kit {

struct SubcontextListener {
  std::function<void(const char* call)> entering;
  std::function<void(const harness::Problem&)> found;  // once for each, at once
};

// Runs `body` with a new Context, in which it may check but not declare trials, publish or kill.
// An exception becomes a problem.
harness::Outcome run_in_subcontext(int rank, int size, const harness::Settings& settings,
                                   const SubcontextListener& listener,
                                   const std::function<void(harness::Context&)>& body);

// Makes the problem one of this rank, in its present trial and scopes. It never ends the case.
void adopt(harness::Context& t, const harness::Problem& problem);

}  // namespace commtest::kit
