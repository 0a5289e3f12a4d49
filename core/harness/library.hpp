#pragma once

#include <string>

namespace commtest::harness {

// The MPI library under test, as plain data.
struct Library {
  std::string name;      // "Open MPI", "MPICH", "MVAPICH", "Intel MPI", or its banner's first words
  std::string version;   // "5.0.11"
  std::string standard;  // "3.1", from MPI_Get_version
  std::string path;      // of the shared object
  std::string no_ulfm;   // why it has no fault tolerance; empty if it claims to

  std::string title() const { return version.empty() ? name : name + " " + version; }
};

}  // namespace commtest::harness
