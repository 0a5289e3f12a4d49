#pragma once

#include <string>

#include "core/accept/measurement_log.hpp"
#include "core/accept/policy.hpp"
#include "core/report/model.hpp"

namespace commtest::accept {

// Adds the findings, a case for each host and the summary of the measurements.
void conclude(const MeasurementLog& log, const Policy& policy, report::Report& report);

// The hosts that conclude() blamed, one a line. The ends of a bad link are not among them.
std::string render_bad_hosts(const report::Report& report);

}  // namespace commtest::accept
