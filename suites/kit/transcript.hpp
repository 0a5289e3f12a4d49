#pragma once

#include <functional>
#include <string>

#include "core/harness/program.hpp"
#include "suites/kit/stage.hpp"

namespace commtest::kit {

// The program in which each of the ranks does what `perform` does on its stage. It calls no MPI.
harness::Program transcribe(int ranks, const std::function<void(Stage&, int rank)>& perform);

// Adds a line of C to the stage that `perform` was given.
void verbatim(Stage& stage, std::string line);

}  // namespace commtest::kit
