#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/harness/job_spec.hpp"

namespace commtest::harness {

enum class WorkerRole {
  launched,     // in a job that the driver launched: every rank has the spec, or its beginning
  leader,       // rank 0 of the user's own job; its standard output leads to the driver
  follower,     // the other ranks of that job, which get the rest of the spec from rank 0
  replacement,  // spawned in the place of a dead rank
  spawned,      // by a case of the suite `spawn`: it has arguments in place of a spec
  checker,      // no rank: it runs the site's check in its argument, and prints the result as JSON
  probe,        // no rank: it prints the Library as JSON after kProbeMark
  lister,       // likewise its control variables that make choices
};

constexpr std::string_view kProbeMark = "commtest-library ";

// The command line that makes commtest a worker:  commtest worker ROLE LIBRARY SPEC
struct WorkerCommand {
  WorkerRole role = WorkerRole::launched;
  std::string library;  // the path of its shared object
  JobSpec spec;
  std::vector<std::string> arguments;  // of a spawned one, or a checker

  // For a launcher, and a spec that fits one argument. The first is this program's path.
  std::vector<std::string> words() const;

  // Turns this process into the worker. The spec may be of any size.
  [[noreturn]] void execute() const;

  // None if these are not a worker's arguments.
  static std::optional<WorkerCommand> parse(const std::vector<std::string>& words);
};

}  // namespace commtest::harness
