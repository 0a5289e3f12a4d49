#pragma once

#include <mpi.h>

#include "core/harness/context.hpp"

// The standard ABI leaves out the conversions to Fortran's handles. Elsewhere they may be macros,
// so no symbol tells of them.
namespace commtest {

#if defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
constexpr bool kHasFortranHandles = false;

// Only so that the cases compile.
// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming): MPI's names
using MPI_Fint = int;
#define COMMTEST_NO_CONVERSION(Kind, Type)                  \
  inline MPI_Fint Kind##_c2f(Type /*handle*/) { return 0; } \
  inline Type Kind##_f2c(MPI_Fint /*handle*/) { return {}; }
COMMTEST_NO_CONVERSION(MPI_Comm, MPI_Comm)
COMMTEST_NO_CONVERSION(MPI_Errhandler, MPI_Errhandler)
COMMTEST_NO_CONVERSION(MPI_File, MPI_File)
COMMTEST_NO_CONVERSION(MPI_Group, MPI_Group)
COMMTEST_NO_CONVERSION(MPI_Info, MPI_Info)
COMMTEST_NO_CONVERSION(MPI_Message, MPI_Message)
COMMTEST_NO_CONVERSION(MPI_Op, MPI_Op)
COMMTEST_NO_CONVERSION(MPI_Request, MPI_Request)
COMMTEST_NO_CONVERSION(MPI_Type, MPI_Datatype)
COMMTEST_NO_CONVERSION(MPI_Win, MPI_Win)
#undef COMMTEST_NO_CONVERSION
inline int MPI_Status_c2f(const MPI_Status* /*status*/, MPI_Fint* /*integers*/) {
  return MPI_ERR_ABI;
}
inline int MPI_Status_f2c(const MPI_Fint* /*integers*/, MPI_Status* /*status*/) {
  return MPI_ERR_ABI;
}
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)
#else
constexpr bool kHasFortranHandles = true;
#endif

inline void require_fortran_handles(harness::Context& t) {
  if (!kHasFortranHandles)
    t.unsupported("the standard ABI has no conversions to Fortran's handles");
}

}  // namespace commtest
