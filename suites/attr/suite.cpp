#include "suites/attr/suite.hpp"

namespace commtest::suites::attr {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::attr
