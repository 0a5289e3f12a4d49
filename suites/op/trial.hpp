#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "suites/op/calls.hpp"
#include "suites/op/oracle.hpp"

// One reduction to try, and what it means for this rank.
namespace commtest::suites::op {

struct Route {
  const Function* function;
  int root = 0;  // on an intercommunicator, counted through both groups
  bool in_place = false;
};

// As many elements as fit into `bytes`, and `elements` more. For a call that scatters, the bytes
// are those of the whole vector and the elements those of each block.
struct Length {
  int elements = 0;
  int bytes = 0;

  int count(const Type& type) const { return bytes / type.extent + elements; }
};

// A variant chooses the alignment of both buffers, the shape of uneven blocks, and whether an
// insignificant buffer is null.
constexpr int kVariants = 4;

struct Trial {
  Kernel kernel;
  Route route;
  Length length;
  int variant;
};

// A communicator as the oracle sees it. Makes only local calls.
struct Groups {
  explicit Groups(MPI_Comm communicator);

  int ranks() const { return local.count + (remote ? remote->count : 0); }

  MPI_Comm comm;
  Operands local{};
  std::optional<Operands> remote;
};

struct Role {
  int count = 0;                // the argument
  std::vector<int> recvcounts;  // the argument of MPI_Reduce_scatter
  int root = 0;                 // the argument of MPI_Reduce
  bool in_place = false;
  std::int64_t supplied = 0;  // elements of input
  std::int64_t received = 0;  // elements of room for output
  std::int64_t first = 0;     // where this rank's output lies in the whole result

  enum class Output { result, insignificant, undefined };
  Output output = Output::result;
  Fold fold = Fold::all;
};

Role role_in(const Trial& trial, const Groups& groups);

}  // namespace commtest::suites::op
