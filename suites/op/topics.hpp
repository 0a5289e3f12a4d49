#pragma once

#include <string>
#include <string_view>

#include "core/harness/case.hpp"

namespace commtest::suites::op {

harness::Cases operator_cases();
harness::Cases call_cases();
harness::Cases communicator_cases(const harness::Settings& settings);
harness::Cases arithmetic_cases();
harness::Cases accumulate_cases();
harness::Cases atomic_cases();
harness::Cases handle_cases();
harness::Cases user_cases();
harness::Cases layout_cases();
harness::Cases large_cases();

// "op.reduce_scatter.sizes" from "MPI_Reduce_scatter" and "sizes".
std::string case_id(std::string_view mpi_name, std::string_view name);

}  // namespace commtest::suites::op
