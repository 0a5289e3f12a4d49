#pragma once

#include <cstdint>
#include <functional>

#include "core/harness/case.hpp"
#include "core/harness/context.hpp"
#include "suites/kit/comm_shapes.hpp"

// For the cases of --large.
namespace commtest::kit {

constexpr std::int64_t kTwoGiB = std::int64_t{1} << 31;

// `test` with a `run` that gives the first `ranks` of the world a communicator, while the others
// sleep. Each of them takes `gibibytes`; the case is skipped where a host has less than that free.
harness::Case large_case(harness::Case test, int ranks, int gibibytes,
                         std::function<void(harness::Context&, const Communicator&)> run);

}  // namespace commtest::kit
