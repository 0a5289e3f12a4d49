#include "suites/op/suite.hpp"

namespace commtest::suites::op {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::op
