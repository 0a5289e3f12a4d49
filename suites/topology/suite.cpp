#include "suites/topology/suite.hpp"

namespace commtest::suites::topology {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::topology
