#pragma once

#include <string>

#include "core/harness/program.hpp"
#include "core/report/model.hpp"

namespace commtest::report {

// The whole C file. Its first comment names the library, the commands and what was expected.
std::string render_program(const Report& report, const CaseResult& result,
                           const harness::Problem& problem, const harness::Program& program);

}  // namespace commtest::report
