#pragma once

#include <vector>

#include "suites/rma/trial.hpp"

// What each buffer and each window must hold, before and after a trial. Nothing here calls MPI.
namespace commtest::suites::rma {

// The data that an access brings, or that it finds in its slot, as `layout` has it in a buffer.
Block brought(const Trial& trial, const Access& access, const Description& layout);
Block found(const Trial& trial, const Access& access, const Description& layout);

// `incoming` are the accesses to one rank. All else in its window is blank.
Blocks window_before(const Trial& trial, const std::vector<Access>& incoming);
Blocks window_after(const Trial& trial, const std::vector<Access>& incoming);

}  // namespace commtest::suites::rma
