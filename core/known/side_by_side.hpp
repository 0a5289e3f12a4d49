#pragma once

#include <string>
#include <vector>

#include "core/known/issue.hpp"

namespace commtest::known {

struct StoredReport {
  std::string path;
  report::Report report;
};

// Adds to `result` the table of which library has which defect, and a finding for each report that
// did not pass. The records tell in which jobs a defect could have shown. Throws UsageError for a
// report that is of no run of the suites.
void set_side_by_side(const std::vector<StoredReport>& reports, const Issues& records,
                      report::Report& result);

}  // namespace commtest::known
