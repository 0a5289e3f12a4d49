// Misbehaviour in storing and reading attributes.
#include <cstdint>

#include "tests/faults/fault.hpp"

namespace {

using fault::active;

MPI_Datatype stored_on(MPI_Datatype type) {
  return active("float-shares-with-int") && type == MPI_FLOAT ? MPI_INT : type;
}

int flavour_of(MPI_Win win) {
  int* flavour = nullptr;
  int found = 0;
  PMPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, &flavour, &found);
  return *flavour;
}

// For the predefined attributes that are pointers to an int.
void answer(void* value, int number) {
  static int kept;
  kept = number;
  *static_cast<int**>(value) = &kept;
}

}  // namespace

int MPI_Comm_get_attr(MPI_Comm comm, int keyval, void* value, int* flag) {
  int found = 0;
  const int code = PMPI_Comm_get_attr(comm, keyval, value, &found);
  if (keyval == MPI_TAG_UB) {
    if (active("tag-ub-differs-on-last-rank") && fault::on_last_rank()) answer(value, 65535);
    if (active("smallest-tag-ub")) answer(value, 32767);
  }
  if (keyval == MPI_LASTUSEDCODE && active("last-used-code-is-stale")) {
    answer(value, MPI_ERR_LASTCODE);
  }
  const bool optional =
      keyval == MPI_APPNUM || keyval == MPI_UNIVERSE_SIZE || keyval == MPI_WTIME_IS_GLOBAL;
  if (optional && active("optional-attributes-absent")) found = 0;
  if (found != 0 || comm != MPI_COMM_SELF || !active("self-miss-leaves-flag")) *flag = found;
  return code;
}

int MPI_Type_set_attr(MPI_Datatype type, int keyval, void* value) {
  return PMPI_Type_set_attr(stored_on(type), keyval, value);
}

int MPI_Type_get_attr(MPI_Datatype type, int keyval, void* value, int* flag) {
  const int code = PMPI_Type_get_attr(stored_on(type), keyval, value, flag);
  if (active("zero-on-byte-is-absent") && type == MPI_BYTE && *flag != 0) {
    *flag = *static_cast<void**>(value) != nullptr;
  }
  return code;
}

int MPI_Type_delete_attr(MPI_Datatype type, int keyval) {
  return PMPI_Type_delete_attr(stored_on(type), keyval);
}

int MPI_Win_set_attr(MPI_Win win, int keyval, void* value) {
  if (active("win-value-cut-to-32-bits") && fault::on_last_rank()) {
    value = reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(value) & 0xffffffff);
  }
  void* old = nullptr;
  int found = 0;
  if (active("win-same-value-skips-delete")) PMPI_Win_get_attr(win, keyval, &old, &found);
  return found != 0 && old == value ? MPI_SUCCESS : PMPI_Win_set_attr(win, keyval, value);
}

int MPI_Win_get_attr(MPI_Win win, int keyval, void* value, int* flag) {
  const int code = PMPI_Win_get_attr(win, keyval, value, flag);
  const bool shared = flavour_of(win) == MPI_WIN_FLAVOR_SHARED;
  if (keyval == MPI_WIN_DISP_UNIT && shared && active("shared-disp-unit-is-one")) answer(value, 1);
  if (keyval == MPI_WIN_CREATE_FLAVOR && shared && active("shared-calls-itself-allocate")) {
    answer(value, MPI_WIN_FLAVOR_ALLOCATE);
  }
  if (keyval == MPI_WIN_BASE && active("base-is-16-bytes-low")) *static_cast<char**>(value) -= 16;
  if (keyval == MPI_WIN_MODEL && active("separate-memory-model")) answer(value, MPI_WIN_SEPARATE);
  return code;
}
