#pragma once

#include <string>
#include <vector>

#include "core/accept/measurement_log.hpp"
#include "core/accept/policy.hpp"
#include "core/report/model.hpp"

namespace commtest::accept {

inline constexpr const char* kNotMeasured = "not-measured";

// Adds the findings of the measurements, a case for each host and the summary. `others` are the
// hosts that were to be tested, whether or not the log has them; the report's findings may blame
// those too.
void conclude(const MeasurementLog& log, const Policy& policy, report::Report& report,
              const std::vector<HostProfile>& others = {});

// The hosts that conclude() blamed, one a line. The ends of a bad link are not among them.
std::string render_bad_hosts(const report::Report& report);

}  // namespace commtest::accept
