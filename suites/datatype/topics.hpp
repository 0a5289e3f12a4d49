#pragma once

#include "core/harness/case.hpp"

namespace commtest::suites::datatype {

harness::Cases sweep_cases();
harness::Cases large_cases();
harness::Cases lifetime_cases();
harness::Cases address_cases();
harness::Cases fortran_cases();

}  // namespace commtest::suites::datatype
