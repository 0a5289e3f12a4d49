#pragma once

#include <vector>

#include "suites/kit/epoch_window.hpp"
#include "suites/op/sweep.hpp"

namespace commtest::suites::op {

// Each rank to the next; each to itself; or all at once to the last.
enum class Target { next, self, contended };

struct AccumulateSweep {
  Kernels kernels;  // of one operator
  Target target;
  Lengths lengths;  // up to 90 KiB
};

// Collective. Covers kernels, accumulate functions and lengths pairwise, or with --thorough in
// full, once between fences and once under locks.
void sweep_accumulates(harness::Context& t, Flavour flavour,
                       const std::vector<AccumulateSweep>& sweeps);

}  // namespace commtest::suites::op
