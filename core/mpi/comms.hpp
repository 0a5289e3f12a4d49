#pragma once

#include <mpi.h>

#include <string>
#include <vector>

#include "core/harness/context.hpp"
#include "core/mpi/owned.hpp"

// Communicators of several shapes, as set-up: a failure ends the case as `error`.
namespace commtest::mpi {

int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);

// Collective over `comm`. split() gives a null communicator for MPI_UNDEFINED.
Comm duplicate(harness::Context& t, MPI_Comm comm);
Comm split(harness::Context& t, MPI_Comm comm, int colour, int key);

// Collective over the world, which needs two ranks: the first `low_size` ranks face the others.
Comm intercommunicator(harness::Context& t, int low_size);

struct NamedComm {
  std::string kind;  // "server", "position" or "pod"
  std::string name;  // as in "server 10.0.0.1"
  Comm comm;
};

// Collective over the world. This rank's communicators by the rank table: its server, its device
// position across servers, and its pod if the table has pods. Every rank gets the same kinds in the
// same order; none without a table, or if the table is for another number of ranks.
std::vector<NamedComm> table_communicators(harness::Context& t);

}  // namespace commtest::mpi
