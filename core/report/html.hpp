#pragma once

#include <string>

#include "core/report/model.hpp"

namespace commtest::report {

// One page that needs no other file and no network.
std::string render_html(const Report& report);

}  // namespace commtest::report
