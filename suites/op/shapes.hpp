#pragma once

#include <functional>

#include "core/harness/context.hpp"
#include "suites/kit/comm_shapes.hpp"
#include "suites/op/sweep.hpp"

namespace commtest::suites::op {

using SweepOn = std::function<void(ReductionSweep&)>;

// Runs `sweep` with `name` in the text of its problems.
void sweep_on(harness::Context& t, MPI_Comm comm, const std::string& name, const SweepOn& sweep);

// Collective. On a new communicator of this shape; `name` replaces the shape's own.
void sweep_on(harness::Context& t, const CommShape& shape, const SweepOn& sweep,
              const std::string& name = "");

// Collective. For each of shape::smaller_sizes(), cuts the world into
// communicators of that size and sweeps them side by side.
void sweep_on_smaller(harness::Context& t, const SweepOn& sweep);

}  // namespace commtest::suites::op
