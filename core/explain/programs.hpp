#pragma once

#include <string>

#include "core/known/issue.hpp"

namespace commtest::explain {

// The C file that shows the defect, with a first comment that names it. Throws
// std::invalid_argument with the reason why there is none.
std::string program_of(const known::Issue& record);

}  // namespace commtest::explain
