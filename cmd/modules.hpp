#pragma once

#include <string>

#include "suites/module.hpp"

// The worker modules that are built into this program.
namespace commtest::cmd {

// For the driver: any of them, loaded without a library.
const suites::Module& catalogue();

// The cases of one suite, or of all that --suite can name.
harness::Cases suite_cases(const std::string& suite, const harness::Settings& settings);
harness::Cases conformance_cases(const harness::Settings& settings);

// For a worker: the one that serves this library. Throws UsageError if the build has none.
const suites::Module& module_for(const std::string& abi, const std::string& library);

// "Open MPI's ABI, MPICH's ABI"
std::string served_abis();

}  // namespace commtest::cmd
