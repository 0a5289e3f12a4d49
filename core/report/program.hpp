#pragma once

#include <string>
#include <vector>

#include "core/harness/program.hpp"
#include "core/report/model.hpp"

namespace commtest::report {

// As a C comment. Nothing in the lines can end it, begin another, or join two lines.
std::string comment_of(const std::vector<std::string>& lines);

// The whole C file. Its first comment names the library, the commands and what was expected.
std::string render_program(const Report& report, const CaseResult& result,
                           const harness::Problem& problem, const harness::Program& program);

}  // namespace commtest::report
