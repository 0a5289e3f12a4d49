#include "suites/ulfm/suite.hpp"

namespace commtest::suites::ulfm {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::ulfm
