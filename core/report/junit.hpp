#pragma once

#include <string>

#include "core/report/model.hpp"

namespace commtest::report {

// A flat suite for each suite of cases, and one named "findings".
std::string render_junit(const Report& report);

}  // namespace commtest::report
