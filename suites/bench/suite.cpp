#include "suites/bench/suite.hpp"

namespace commtest::suites::bench {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::bench
