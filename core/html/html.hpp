#pragma once

#include <string>

#include "core/report/model.hpp"

namespace commtest::html {

// One page that needs no other file, no network and no script.
std::string render(const report::Report& report);

}  // namespace commtest::html
