#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/harness/library.hpp"

namespace commtest::harness {

struct HostSlots {
  std::string name;  // as the launcher knows it
  int ranks = 0;
};

// Where the ranks of a job go. What is not given is the launcher's choice.
struct Placement {
  std::optional<int> ranks;
  std::string hostfile;
  std::vector<HostSlots> hosts;  // in place of a host file
};

// What a job runs on.
struct Variant {
  std::string label = "default";  // distinct within a run; problems refer to it
  Library library;
  std::vector<std::string> launcher;               // the program and its flags; empty if none
  std::map<std::string, std::string> environment;  // set on top of the user's own
  Placement placement;
  bool fault_tolerant = false;  // a death does not end the job
};

COMMTEST_DECLARE_JSON(HostSlots);
COMMTEST_DECLARE_JSON(Placement);
COMMTEST_DECLARE_JSON(Variant);

}  // namespace commtest::harness
