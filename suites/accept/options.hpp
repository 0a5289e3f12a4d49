#pragma once

#include <optional>

#include "core/accept/model.hpp"
#include "core/support/json_fwd.hpp"

namespace commtest::suites::accept {

// It comes first. The suite's cases publish the entries of a commtest::accept::MeasurementLog.
constexpr const char* kOpeningCase = "accept.links.reach";

struct Options {
  static constexpr const char* kSuite = "accept";

  commtest::accept::Criteria criteria;    // what to hold suspects to
  std::optional<double> timeout_seconds;  // the user's --timeout
};

COMMTEST_DECLARE_JSON(Options);

}  // namespace commtest::suites::accept
