#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/harness/library.hpp"

namespace commtest::mpi {

// The values of the MPI_T control variables that can be set and belong to no object, by name. It
// leaves the tool interface initialised, which makes Open MPI load all its components.
std::map<std::string, std::string> control_variables();

// Those among them that may have a say in which algorithm or component is used.
std::vector<harness::ControlVariable> choosing_variables();

}  // namespace commtest::mpi
