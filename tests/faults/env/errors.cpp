// Misbehaviour of the error classes and strings that a program adds.
#include <unistd.h>

#include "tests/faults/fault.hpp"

using namespace fault;

int MPI_Add_error_class(int* error_class) {
  // As if other libraries in the process had added classes of their own.
  const int skipped = active("added-classes-differ-by-process") ? 1 + getpid() % 5 : 0;
  for (int n = 0; n < skipped; ++n) {
    int unused = 0;
    PMPI_Add_error_class(&unused);
  }
  return PMPI_Add_error_class(error_class);
}

int MPI_Add_error_string(int code, const char* text) {
  if (active("error-string-is-not-replaced") && code > MPI_ERR_LASTCODE) {
    char earlier[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    if (PMPI_Error_string(code, earlier, &length) == MPI_SUCCESS && length > 0) return MPI_SUCCESS;
  }
  return PMPI_Add_error_string(code, text);
}
