#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/support/json_fwd.hpp"

namespace commtest::harness {

constexpr const char* kStandardAbi = "standard";  // that of MPI 5.0

// The MPI library under test, as plain data.
struct Library {
  std::string name;      // "Open MPI", "MPICH", "MVAPICH", "Intel MPI", or its banner's first words
  std::string version;   // "5.0.11"
  std::string standard;  // "3.1", from MPI_Get_version
  std::string path;      // of the shared object
  std::string abi;       // of the worker module that serves it: "openmpi", "mpich", "standard"
  std::string no_ulfm;   // why it has no fault tolerance; empty if it claims to
  std::set<std::string> lacks;  // of the functions that cases list in Needs::symbols
  std::string mpich_base;       // the release of MPICH that it says it was made from

  // "Open MPI 5.0.11", "MPICH 5.0.2 (standard ABI)"
  std::string title() const;
  bool is_open_mpi() const { return abi == "openmpi" || name == "Open MPI"; }
  bool is_open_mpi_before_5() const;
};

// The name, the version and the base in the text of MPI_Get_library_version.
Library library_in_banner(std::string banner);

// The name, the version and the ABI in a title().
Library library_titled(std::string title);

// One of MPI_T.
struct ControlVariable {
  std::string name;
  std::string description;
  std::map<int, std::string> choices;  // its enumeration, if it has one
  std::string value;                   // read only for Open MPI's priorities, rules and interfaces
};

// Whether a variable or one of the site's files does. Open MPI refuses a second such choice.
bool chooses_interfaces(const std::vector<ControlVariable>& variables);

COMMTEST_DECLARE_JSON(Library);
COMMTEST_DECLARE_JSON(ControlVariable);

}  // namespace commtest::harness
