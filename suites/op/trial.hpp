#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/harness/trial.hpp"
#include "suites/kit/comm_shapes.hpp"
#include "suites/kit/stage.hpp"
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

  int starts() const { return route.function->mode == Mode::persistent ? 2 : 1; }
};

// Makes only local calls.
Communicator members_of(MPI_Comm comm);

// A communicator as the oracle sees it, from a world rank.
struct Groups {
  Groups(const Communicator& members, int rank);

  int ranks() const { return local.count + (remote ? remote->count : 0); }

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

// `phase` is where in the oracle's endless vector the trial's data begins.
void store_kernel(Kernel kernel, std::int64_t phase, harness::ArgumentList& stored);
harness::TrialKey key_of(const Trial& trial, const Role& role, std::int64_t phase);

// How Problem::trial says what a field's bits mean.
enum class Encoding { is_unsigned, is_signed, ieee, long_double };
// Its key for the place, in the oracle's endless vector, of an element that was wrong.
constexpr const char* kWrongPosition = "position";

// One rank's buffers in a trial: in memory, or in a program.
class Vectors {
 public:
  virtual ~Vectors() = default;
  virtual Operand sendbuf() const = 0;
  virtual Operand recvbuf() const = 0;
  // A persistent request is started twice, and `start` is then 0 or 1.
  virtual void load(int start) = 0;
  virtual void check(int start) = 0;
};

struct Handles {
  Operand datatype;
  Operand op;
  Operand comm;
};

// The calls of a trial, for a run and for its program alike.
void perform(Stage& stage, const Trial& trial, const Role& role, const Handles& handles,
             Vectors& vectors);

}  // namespace commtest::suites::op
