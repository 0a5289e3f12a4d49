#pragma once

#include <functional>

#include "core/harness/case.hpp"
#include "suites/attr/probe.hpp"

namespace commtest::suites::attr {

enum class Objects { all, freeable, not_intercommunicators };

// For Case::run: the check on every shape of the family, with a new probe each time.
std::function<void(harness::Context&)> on_each_shape(const Family& family,
                                                     std::function<void(Probe&)> check,
                                                     Objects objects = Objects::all);

// The same, for a check of one way to duplicate an object.
std::function<void(harness::Context&)> on_each_shape(const Family& family, const Duplicator& way,
                                                     void (*check)(Probe&, const Duplicator&),
                                                     Objects objects = Objects::all);

harness::Needs needs_of(const Family& family, const Duplicator& way);

}  // namespace commtest::suites::attr
