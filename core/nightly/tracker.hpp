#pragma once

#include <string>

#include "core/nightly/folder.hpp"
#include "core/nightly/procedure.hpp"

namespace commtest::nightly {

struct Pages {
  std::string (*of_night)(const report::Report&);
  std::string (*of_folder)(const report::Report& tonight, const History&, const Folder&);
};

// Adds one night to a folder that is locked, and returns its report. `wanted` goes on with the
// series of its flags and ranks, or starts one. Throws std::system_error if the night cannot
// begin; whatever goes wrong later is a finding of the report.
report::Report track(Folder& folder, const Series& wanted, const Plan& plan, Runner& runner,
                     Pages pages, report::Report started);

}  // namespace commtest::nightly
