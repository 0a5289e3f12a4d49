#pragma once

#include "core/harness/context.hpp"

namespace commtest::suites::spawn {

// Collective over the world, after a call that a library or its launcher may be unable to serve.
// `code` is what this rank's call returned, if it refused. If it is an error on all ranks, the case
// is `unsupported`, with the library's own words and `likely_cause`.
void leave_if_refused(harness::Context& t, const char* function, int code,
                      const char* likely_cause);

}  // namespace commtest::suites::spawn
