#pragma once

#include <mpi.h>

#include "core/mpi/optional.hpp"

namespace commtest::mpi {

// Calls that are new in MPI 4.0, which headers lack or declare in different ways. Each is null if
// the library lacks it, so a case that makes one lists it in Needs::symbols.
struct Mpi4 {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declared name
#define COMMTEST_OPTIONAL(name, ...) \
  int (*name)(__VA_ARGS__) = optional_function<int(__VA_ARGS__)>(#name)
  COMMTEST_OPTIONAL(MPI_Barrier_init, MPI_Comm, MPI_Info, MPI_Request*);
  COMMTEST_OPTIONAL(MPI_Psend_init, const void*, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm,
                    MPI_Info, MPI_Request*);
  COMMTEST_OPTIONAL(MPI_Precv_init, void*, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm,
                    MPI_Info, MPI_Request*);
  COMMTEST_OPTIONAL(MPI_Pready, int, MPI_Request);
  COMMTEST_OPTIONAL(MPI_Pready_range, int, int, MPI_Request);
  COMMTEST_OPTIONAL(MPI_Pready_list, int, int*, MPI_Request);
  COMMTEST_OPTIONAL(MPI_Parrived, MPI_Request, int, int*);
  COMMTEST_OPTIONAL(MPI_Comm_create_from_group, MPI_Group, const char*, MPI_Info, MPI_Errhandler,
                    MPI_Comm*);
#undef COMMTEST_OPTIONAL
};

inline const Mpi4& mpi4() {
  static const Mpi4 calls;
  return calls;
}

}  // namespace commtest::mpi
