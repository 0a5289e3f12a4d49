#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/harness/library.hpp"

namespace commtest::harness {

struct HostSlots {
  std::string name;  // as the launcher knows it
  int ranks = 0;     // 0 for as many as the launcher gives a host by itself
  std::string user;  // to log in as
  std::string keys;  // further words for its line in the launcher's host file, such as " port=22"
};

// Where the ranks of a job go. What is not given is the launcher's choice.
struct Placement {
  std::optional<int> ranks;
  std::string hostfile;               // from which the hosts were read
  std::vector<HostSlots> hosts;       // in the order of ranks, so a host may come again
  std::optional<int> ranks_per_host;  // where only the launcher knows the hosts
};

// What a job runs on.
struct Variant {
  std::string label = "default";  // distinct within a run; problems refer to it
  Library library;
  std::vector<std::string> launcher;               // the program and its flags; empty if none
  std::map<std::string, std::string> environment;  // set on top of the user's own
  std::vector<std::string> algorithms;             // and components: those that it forces
  std::map<std::string, std::string> controls;     // what control variables must then read
  std::vector<std::string> wrapper;  // the words between the launcher's and the worker's
  std::set<std::string> carried;     // variables for every rank, besides those of is_carried()
  Placement placement;
  bool oversubscribes = false;  // it has more ranks than the launcher has slots
  bool fault_tolerant = false;  // a death does not end the job
};

// What a variant forces is an algorithm, such as "bcast/tuned/chain", or a component: "osc/ucx".
bool is_component(const std::string& name);
inline const char* kind_of_forced(const std::string& name) {
  return is_component(name) ? "component" : "algorithm";
}

COMMTEST_DECLARE_JSON(HostSlots);
COMMTEST_DECLARE_JSON(Placement);
COMMTEST_DECLARE_JSON(Variant);

}  // namespace commtest::harness
