#pragma once

#include "core/harness/case.hpp"
#include "core/harness/program.hpp"
#include "suites/kit/stored_trial.hpp"

namespace commtest::suites::io {

harness::Cases cases(const harness::Settings& settings);

harness::Program program_for(const kit::StoredTrial& stored);

}  // namespace commtest::suites::io
