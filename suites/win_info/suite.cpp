#include "suites/win_info/suite.hpp"

namespace commtest::suites::win_info {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::win_info
