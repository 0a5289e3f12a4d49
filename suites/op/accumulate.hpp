#pragma once

#include <vector>

#include "suites/op/accumulate_trial.hpp"
#include "suites/op/sweep.hpp"

namespace commtest::suites::op {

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
