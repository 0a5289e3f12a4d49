#pragma once

#include <sched.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/launch/process.hpp"

// What the user told the launcher that started this process, and what of it fresh jobs repeat.
namespace commtest::launch {

struct LauncherArguments {
  std::vector<std::string> flags;    // without those that size and place the job
  std::vector<std::string> wrapper;  // as in Variant
};

// These look at the processes above this one, so they come before the driver leaves them.
std::string nearest_launcher();  // the path of the launcher or its daemon; empty if there is none
LauncherArguments outer_launchers_arguments();
std::set<std::string> variables_given_to_ranks();  // by a flag or a wrapper
std::optional<cpu_set_t> outer_launchers_cpus();
Environment environment_for_inner_launcher();

// What those keep of the command line of a launcher or its daemon, which started `program`, and of
// a rank's variables.
LauncherArguments settings_among(const std::vector<std::string>& words, const std::string& program);
Environment without_job_variables(const Environment& environment);

// The user's settings of the MPI library, for the report.
Environment mpi_settings(const Environment& environment);

}  // namespace commtest::launch
