#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/harness/case.hpp"
#include "core/harness/library.hpp"
#include "core/known/known_issues.hpp"
#include "core/launch/launcher.hpp"

// Which case runs in which job. Nothing here starts anything.
namespace commtest::launch {

// One run of one case.
struct Slot {
  int index = 0;  // among the selected cases
  int round = 0;
};

struct Batch {
  std::vector<Slot> slots;
  JobKind kind;
  bool quiet = false;     // nothing else may run beside it
  bool isolated = false;  // its one case answers for the whole job, MPI_Finalize included
};

struct Situation {
  harness::Library library;
  bool (*has_symbol)(const std::string&) = nullptr;
  std::optional<int> ranks;
  bool has_home_job = false;  // the user's own job, or the single one of --in-place
  bool home_is_fault_tolerant = false;
  bool can_start_jobs = true;
};

struct Unrunnable {
  int index = 0;
  report::Status status = report::Status::skip;
  std::string reason;
  bool needs_fresh_job = false;
};

struct Plan {
  Batch home;
  std::vector<Batch> fresh;
  std::vector<Unrunnable> unrunnable;
};

// `issues` are those that concern the library.
Plan make_plan(const harness::Cases& cases, int rounds, const known::Issues& issues,
               const Situation& situation);

}  // namespace commtest::launch
