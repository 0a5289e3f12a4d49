#pragma once

#include <string>
#include <vector>

#include "core/launch/process.hpp"

// Settings of Open MPI that a process outside a job does not get from MPI_T.
namespace commtest::launch {

// The variables that the flags `--mca NAME VALUE` among a launcher's words stand for.
Environment mca_flags_among(const std::vector<std::string>& launcher);

// How variables or files tell the launcher of this library to map ranks; empty if none does.
std::string site_mapping(const std::string& library, const Environment& variables);

}  // namespace commtest::launch
