#pragma once

#include <vector>

#include "suites/comm/judge.hpp"

namespace commtest::suites::comm {

// A call that gives a communicator with the very group of its parent.
struct Copier {
  const char* call;
  int (*copy)(Context& t, MPI_Comm parent, MPI_Comm* made);
  bool duplicates = false;  // it keeps the topology, and takes an intercommunicator
  int topology = MPI_UNDEFINED;

  // A failure leaves it null.
  mpi::Comm operator()(Context& t, MPI_Comm parent) const;
};

std::vector<Copier> copiers();  // those that the library has

// Collective over the world. Each is a trial.
void for_each_copier(Context& t, const std::function<void(const Copier&)>& body);

}  // namespace commtest::suites::comm
