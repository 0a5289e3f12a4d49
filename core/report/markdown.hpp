#pragma once

#include <string>

#include "core/report/model.hpp"

namespace commtest::report {

// A short page for a CI job or a ticket, in GitHub's flavour of Markdown.
std::string render_markdown(const Report& report);

}  // namespace commtest::report
