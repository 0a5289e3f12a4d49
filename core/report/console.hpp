#pragma once

#include <string>

#include "core/report/defects.hpp"
#include "core/report/model.hpp"

namespace commtest::report {

enum class Detail {
  verdict,  // one line
  summary,  // one screen: an example for each cause of failure, and the gravest known defects
  everything,
};

// The report for a person: what is wrong first, the verdict last.
std::string render_console(const Report& report, Detail detail, bool colour);

// Every one of a library's defects, and what to do about them.
std::string render_defects(const std::string& library, const Defects& defects,
                           const std::vector<CheckedProgram>& programs, bool colour);

// A status padded to one width, for the start of a line.
std::string status_label(Status status, bool colour);

}  // namespace commtest::report
