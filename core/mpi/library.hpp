#pragma once

#include <string>

#include "core/harness/library.hpp"

namespace commtest::mpi {

// Makes only calls that are legal before MPI_Init.
harness::Library identify_library();

// Whether the library, or a layer loaded before it, defines this function. No MPI call.
bool has_symbol(const std::string& name);

// Whether MPI_Get_version claims at least this edition of the standard.
bool claims_standard(int major, int minor);

// Whether it is Open MPI or made from it, through whichever ABI. No MPI call.
bool is_open_mpi();

// Whether a process that is spawned on another host gets the variables of the job's ranks.
bool spawns_with_environment();

// After MPI_Init: the PML that Open MPI has chosen, such as "ob1". Empty for another library.
std::string chosen_pml();

}  // namespace commtest::mpi
