#pragma once

#include <string>
#include <vector>

#include "core/accept/measurement_log.hpp"
#include "core/accept/policy.hpp"
#include "core/report/model.hpp"

namespace commtest::accept {

// Each host has a case "host.NAME" in the report.
constexpr std::string_view kHostSuite = "host";

inline constexpr const char* kNotMeasured = "not-measured";

// Adds the findings of the measurements, a case for each host and the summary. `others` are the
// hosts that were to be tested, whether or not the log has them; the report's findings may blame
// those too.
void conclude(const MeasurementLog& log, const Policy& policy, report::Report& report,
              const std::vector<HostProfile>& others = {});

}  // namespace commtest::accept
