#pragma once

#include <dlfcn.h>
#include <mpi.h>

#include <string>

// Parts of the standard that a library, or the header that this module was built with, may leave
// out.

namespace commtest::mpi {

// Null if neither the library nor a layer loaded before it defines the function.
template <class Signature>
Signature* optional_function(const std::string& name) {
  return reinterpret_cast<Signature*>(dlsym(RTLD_DEFAULT, name.c_str()));
}

// A Fortran datatype with a size in its name, such as "MPI_REAL16", or MPI_DATATYPE_NULL.
MPI_Datatype sized_fortran_datatype(const std::string& name);

}  // namespace commtest::mpi
