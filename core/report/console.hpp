#pragma once

#include <string>

#include "core/report/model.hpp"

namespace commtest::report {

enum class Detail {
  verdict,  // one line
  summary,  // one example for each cause of failure, and a tally of what fails no run
  everything,
};

// The report for a person: what needs attention first, the verdict last.
std::string render_console(const Report& report, Detail detail, bool colour);

// Whether a finding already tells what the case's message does, as for the hosts of `accept`.
bool restates_a_finding(const CaseResult& result, const Report& report);

// A status padded to one width, for the start of a line.
std::string status_label(Status status, bool colour);

}  // namespace commtest::report
