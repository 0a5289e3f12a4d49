#pragma once

#include <dlfcn.h>
#include <mpi.h>

// Caching and info calls that not every library has. A case that makes one lists it in
// Needs::symbols.

// New in MPI 4.0, and declared weak so that commtest builds against older libraries.
extern "C" {
[[gnu::weak]] int MPI_Comm_idup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm,
                                          MPI_Request* request);
[[gnu::weak]] int MPI_Info_get_string(MPI_Info info, const char* key, int* buflen, char* value,
                                      int* flag);
}

namespace commtest::mpi {

// For deprecated calls, which headers drop or mark with a warning. Null if the library lacks it.
template <class Function>
Function* deprecated_call(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace commtest::mpi
