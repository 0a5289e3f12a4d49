#include "suites/session/suite.hpp"

namespace commtest::suites::session {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::session
