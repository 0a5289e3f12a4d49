#include "suites/accept/options.hpp"

#include "core/accept/measurement_log.hpp"
#include "core/support/json_struct.hpp"

namespace commtest::suites::accept {

COMMTEST_JSON_STRUCT(Options, criteria, timeout_seconds, duration, burnt, checks)

}  // namespace commtest::suites::accept
