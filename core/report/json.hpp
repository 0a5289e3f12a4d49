#pragma once

#include <string>

#include "core/report/model.hpp"

namespace commtest::report {

std::string render_json(const Report& report);

// Both throw UsageError that names the source and the place in it.
Report parse_report(const Json& document, const std::string& source);
Report read_report(const std::string& path);

}  // namespace commtest::report
