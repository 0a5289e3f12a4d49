#pragma once

#include <optional>

#include "core/accept/model.hpp"
#include "core/accept/site_check.hpp"
#include "core/support/json_fwd.hpp"

namespace commtest::suites::accept {

// The suite's cases publish the entries of a commtest::accept::MeasurementLog.
constexpr const char* kRollCall = "accept.links.reach";  // it comes first
constexpr const char* kTrafficCase = "accept.traffic.everyday";
constexpr const char* kChecksCase = "accept.hosts.checks";
constexpr const char* kBurnInCase = "accept.traffic.burn_in";

struct Options {
  static constexpr const char* kSuite = "accept";

  commtest::accept::Criteria criteria;    // what to hold suspects to
  std::optional<double> timeout_seconds;  // the user's --timeout
  double duration = 0;                    // of the burn-in, in seconds
  double burnt = 0;                       // of those, in earlier jobs
  std::vector<commtest::accept::SiteCheck> checks;
};

COMMTEST_DECLARE_JSON(Options);

}  // namespace commtest::suites::accept
