#include "suites/threads/suite.hpp"

namespace commtest::suites::threads {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::threads
