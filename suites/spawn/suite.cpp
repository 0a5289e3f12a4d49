#include "suites/spawn/suite.hpp"

namespace commtest::suites::spawn {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::spawn
