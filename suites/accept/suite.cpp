#include "suites/accept/suite.hpp"

namespace commtest::suites::accept {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::accept
