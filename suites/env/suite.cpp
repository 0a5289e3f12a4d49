#include "suites/env/suite.hpp"

namespace commtest::suites::env {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::env
