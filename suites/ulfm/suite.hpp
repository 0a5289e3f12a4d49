#pragma once

#include <string_view>

#include "core/harness/case.hpp"

namespace commtest::suites::ulfm {

harness::Cases cases(const harness::Settings& settings);

// ulfm.recovery.respawn starts commtest with this one argument, and main() then calls the function.
inline constexpr std::string_view kReplacementArgument = "replacement";
int run_replacement();

}  // namespace commtest::suites::ulfm
