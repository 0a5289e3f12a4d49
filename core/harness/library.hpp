#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/support/json_fwd.hpp"

namespace commtest::harness {

// The MPI library under test, as plain data.
struct Library {
  std::string name;      // "Open MPI", "MPICH", "MVAPICH", "Intel MPI", or its banner's first words
  std::string version;   // "5.0.11"
  std::string standard;  // "3.1", from MPI_Get_version
  std::string path;      // of the shared object
  std::string abi;       // the family of the worker module that serves it: "openmpi", "mpich"
  std::string no_ulfm;   // why it has no fault tolerance; empty if it claims to
  std::set<std::string> lacks;  // of the functions that cases list in Needs::symbols

  std::string title() const { return version.empty() ? name : name + " " + version; }
};

// One of MPI_T.
struct ControlVariable {
  std::string name;
  std::string description;
  std::map<int, std::string> choices;  // its enumeration, if it has one
  std::string value;                   // of those that choose Open MPI's interfaces for TCP
};

// Whether a variable or one of the site's files does. Open MPI refuses a second such choice.
bool chooses_interfaces(const std::vector<ControlVariable>& variables);

COMMTEST_DECLARE_JSON(Library);
COMMTEST_DECLARE_JSON(ControlVariable);

}  // namespace commtest::harness
