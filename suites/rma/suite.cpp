#include "suites/rma/suite.hpp"

namespace commtest::suites::rma {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::rma
