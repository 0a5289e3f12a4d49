#pragma once

#include <mpi.h>

#include <functional>
#include <string_view>

namespace fault {

// The arguments of any reduction function. A misbehaviour changes them, or what the call left.
struct Reduction {
  std::string_view function;
  const void* sendbuf;
  void* recvbuf;
  int count;  // of this rank's result
  MPI_Datatype type;
  MPI_Op op;
  MPI_Comm comm = MPI_COMM_SELF;
  int root = 0;
  const int* recvcounts = nullptr;

  bool is(std::string_view name, MPI_Op with, MPI_Datatype on) const {
    return function == name && op == with && type == on && count > 0;
  }
  bool in_place() const { return sendbuf == MPI_IN_PLACE; }
  bool is_inter() const;
  MPI_Aint bytes() const;

  template <class T>
  const T* in() const {
    return static_cast<const T*>(in_place() ? recvbuf : sendbuf);
  }
  template <class T>
  T* out() const {
    return static_cast<T*>(recvbuf);
  }
};

// Makes the call that the Reduction now describes, and completes it.
using Proceed = std::function<int(const Reduction&)>;

struct Misbehaviour {
  std::string_view name;
  bool (*applies)(const Reduction&);
  void (*before)(Reduction&) = nullptr;
  void (*after)(const Reduction&) = nullptr;
  int (*instead)(Reduction, const Proceed&) = nullptr;
};

// The active misbehaviour if it applies to this call, or null.
const Misbehaviour* misbehaviour_for(const Reduction& reduction);

bool is_user_defined(MPI_Op op);

}  // namespace fault
