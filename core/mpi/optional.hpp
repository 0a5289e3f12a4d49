#pragma once

#include <dlfcn.h>
#include <mpi.h>

#include <string>

// Parts of the standard that a library, or the header that this module was built with, may leave
// out.

namespace commtest::mpi {

// Null if neither the library nor a layer loaded before it defines the function.
template <class Signature>
Signature* optional_function(const char* name) noexcept {
  return reinterpret_cast<Signature*>(dlsym(RTLD_DEFAULT, name));
}

template <class Signature>
Signature* optional_function(const std::string& name) noexcept {
  return optional_function<Signature>(name.c_str());
}

// A Fortran datatype with a size in its name, such as "MPI_REAL16", or MPI_DATATYPE_NULL.
MPI_Datatype sized_fortran_datatype(const std::string& name);

}  // namespace commtest::mpi

// A case calls these as it calls any other function, and lists them in Needs::symbols. They hide
// the declarations of mpi.h, which may be missing, deprecated, or differ in a `const`. Calls that
// only one suite makes are declared in the same way in its folder.
namespace commtest {

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declared name
#define COMMTEST_OPTIONAL(name, ...) \
  inline const auto name = mpi::optional_function<__VA_ARGS__>(#name)

// Deprecated since MPI 2.0.
COMMTEST_OPTIONAL(MPI_Attr_delete, decltype(MPI_Comm_delete_attr));
COMMTEST_OPTIONAL(MPI_Attr_get, decltype(MPI_Comm_get_attr));
COMMTEST_OPTIONAL(MPI_Attr_put, decltype(MPI_Comm_set_attr));
COMMTEST_OPTIONAL(MPI_Keyval_create, decltype(MPI_Comm_create_keyval));
COMMTEST_OPTIONAL(MPI_Keyval_free, decltype(MPI_Comm_free_keyval));

// New in MPI 4.0.
COMMTEST_OPTIONAL(MPI_Barrier_init, int(MPI_Comm, MPI_Info, MPI_Request*));
COMMTEST_OPTIONAL(MPI_Comm_create_from_group,
                  int(MPI_Group, const char*, MPI_Info, MPI_Errhandler, MPI_Comm*));
COMMTEST_OPTIONAL(MPI_Comm_idup_with_info, int(MPI_Comm, MPI_Info, MPI_Comm*, MPI_Request*));
COMMTEST_OPTIONAL(MPI_Info_get_string, int(MPI_Info, const char*, int*, char*, int*));
COMMTEST_OPTIONAL(MPI_Op_create_c,
                  int(void (*)(void*, void*, MPI_Count*, MPI_Datatype*), int, MPI_Op*));
COMMTEST_OPTIONAL(MPI_Parrived, int(MPI_Request, int, int*));
COMMTEST_OPTIONAL(MPI_Pready, int(int, MPI_Request));
COMMTEST_OPTIONAL(MPI_Pready_list, int(int, int*, MPI_Request));
COMMTEST_OPTIONAL(MPI_Pready_range, int(int, int, MPI_Request));
COMMTEST_OPTIONAL(MPI_Precv_init, int(void*, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm,
                                      MPI_Info, MPI_Request*));
COMMTEST_OPTIONAL(MPI_Psend_init, int(const void*, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm,
                                      MPI_Info, MPI_Request*));

// New in MPI 5.0.
COMMTEST_OPTIONAL(MPI_Op_fromint, MPI_Op(int));
COMMTEST_OPTIONAL(MPI_Op_toint, int(MPI_Op));

// Fault tolerance.
COMMTEST_OPTIONAL(MPIX_Comm_ack_failed, int(MPI_Comm, int, int*));
COMMTEST_OPTIONAL(MPIX_Comm_agree, int(MPI_Comm, int*));
COMMTEST_OPTIONAL(MPIX_Comm_failure_ack, int(MPI_Comm));
COMMTEST_OPTIONAL(MPIX_Comm_failure_get_acked, int(MPI_Comm, MPI_Group*));
COMMTEST_OPTIONAL(MPIX_Comm_get_failed, int(MPI_Comm, MPI_Group*));
COMMTEST_OPTIONAL(MPIX_Comm_iagree, int(MPI_Comm, int*, MPI_Request*));
COMMTEST_OPTIONAL(MPIX_Comm_is_revoked, int(MPI_Comm, int*));
COMMTEST_OPTIONAL(MPIX_Comm_ishrink, int(MPI_Comm, MPI_Comm*, MPI_Request*));
COMMTEST_OPTIONAL(MPIX_Comm_revoke, int(MPI_Comm));
COMMTEST_OPTIONAL(MPIX_Comm_shrink, int(MPI_Comm, MPI_Comm*));

}  // namespace commtest
