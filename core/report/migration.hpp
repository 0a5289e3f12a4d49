#pragma once

#include "core/report/model.hpp"

namespace commtest::report {

// Gives a report of an earlier release the fields that it lacks, as far as its own data tell. No
// other code knows what those releases wrote.
void migrate(Report& report);

}  // namespace commtest::report
