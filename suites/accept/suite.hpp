#pragma once

#include <optional>

#include "core/accept/model.hpp"
#include "core/harness/case.hpp"

namespace commtest::suites::accept {

constexpr const char* kSuite = "accept";
constexpr const char* kOpeningCase = "accept.links.reach";

// The opening case first. They publish the entries of a commtest::accept::MeasurementLog.
harness::Cases cases(const harness::Settings& settings);

// Tells the cases what to hold suspects to, and the user's --timeout.
void configure(harness::Settings& settings, const commtest::accept::Criteria& criteria,
               std::optional<double> timeout_seconds);

}  // namespace commtest::suites::accept
