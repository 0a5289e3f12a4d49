#pragma once

#include "suites/rma/trial.hpp"

namespace commtest::suites::rma {

// This rank's part in a trial, from start to end. It is collective over the window, and correct in
// the separate memory model too.
void perform(Stage& stage, const Trial& trial, const StagedWindow& window);

}  // namespace commtest::suites::rma
