#include "suites/io/suite.hpp"

namespace commtest::suites::io {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::io
