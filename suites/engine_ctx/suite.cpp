#include "suites/engine_ctx/suite.hpp"

namespace commtest::suites::engine_ctx {

harness::Cases cases(const harness::Settings& /*settings*/) { return {}; }

}  // namespace commtest::suites::engine_ctx
