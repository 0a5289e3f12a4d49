#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::topology {

harness::Cases cases(const harness::Settings& settings);

// Behind `ranktable generate`: rank 0 publishes the job's ranktable::HostIdentity list.
harness::Case survey_case();

}  // namespace commtest::suites::topology
