#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "suites/kit/comm_shapes.hpp"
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
  std::int64_t elements = 0;
  std::int64_t bytes = 0;

  std::int64_t count(const Type& type) const { return bytes / type.extent + elements; }
};

// A variant chooses the alignment of both buffers, the shape of uneven blocks, and whether an
// insignificant buffer is null.
constexpr int kVariants = 4;
constexpr std::array<int, kVariants> kSendSkews = {0, 1, 0, 3};
constexpr std::array<int, kVariants> kReceiveSkews = {0, 1, 3, 0};
constexpr int kVariantWithNull = 1;

struct Trial {
  Kernel kernel;
  Route route;
  Length length;
  int variant;
};

// Makes only local calls.
Communicator members_of(MPI_Comm comm);

// A communicator as the oracle sees it, from a world rank.
struct Groups {
  Groups(const Communicator& members, int rank);

  int ranks() const { return local.count + (remote ? remote->count : 0); }

  MPI_Comm comm;
  Operands local{};
  std::optional<Operands> remote;
};

struct Role {
  std::int64_t count = 0;                // the argument
  std::vector<std::int64_t> recvcounts;  // the argument of MPI_Reduce_scatter
  int root = 0;                          // the argument of MPI_Reduce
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
