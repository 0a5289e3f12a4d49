// Misbehaviour of a window's memory: allocating, attaching and querying it.
#include "tests/faults/rma/windows.hpp"

#include <cstring>
#include <map>

using namespace fault;

namespace {

std::map<MPI_Win, Window> windows;

int record(int code, const MPI_Win* win, int flavour, int disp_unit, MPI_Comm comm) {
  if (code != MPI_SUCCESS) return code;
  Window window{.flavour = flavour, .rank = rank_in(comm), .size = size_of(comm)};
  if (active("get-uses-own-disp-unit")) {
    window.disp_units.resize(window.size);
    PMPI_Allgather(&disp_unit, 1, MPI_INT, window.disp_units.data(), 1, MPI_INT, comm);
  }
  window_of(*win) = std::move(window);
  return code;
}

// Collective, so that no rank writes to memory that its owner has yet to fill.
void fill_new_memory(int code, void* base_address, MPI_Aint size, MPI_Comm comm) {
  constexpr MPI_Aint kMost = 1 << 20;  // a huge window may count on untouched pages
  if (code != MPI_SUCCESS || !active("allocated-memory-is-dirty")) return;
  if (size > 0) std::memset(*static_cast<void**>(base_address), 0xA5, size < kMost ? size : kMost);
  PMPI_Barrier(comm);
}

}  // namespace

Window& fault::window_of(MPI_Win win) {
  const std::lock_guard guard(windows_mutex);
  return windows[win];
}

int MPI_Win_create(void* base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win* win) {
  const int code = PMPI_Win_create(base, size, disp_unit, info, comm, win);
  return record(code, win, MPI_WIN_FLAVOR_CREATE, disp_unit, comm);
}

int MPI_Win_allocate(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void* base,
                     MPI_Win* win) {
  const int code = PMPI_Win_allocate(size, disp_unit, info, comm, base, win);
  fill_new_memory(code, base, size, comm);
  return record(code, win, MPI_WIN_FLAVOR_ALLOCATE, disp_unit, comm);
}

int MPI_Win_allocate_shared(MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void* base,
                            MPI_Win* win) {
  const int code = PMPI_Win_allocate_shared(size, disp_unit, info, comm, base, win);
  fill_new_memory(code, base, size, comm);
  return record(code, win, MPI_WIN_FLAVOR_SHARED, disp_unit, comm);
}

int MPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win* win) {
  return record(PMPI_Win_create_dynamic(info, comm, win), win, MPI_WIN_FLAVOR_DYNAMIC, 1, comm);
}

int MPI_Win_free(MPI_Win* win) {
  if (win == nullptr) return PMPI_Win_free(win);
  finish_exposure(*win);
  window_of(*win) = {};
  return PMPI_Win_free(win);
}

int MPI_Win_attach(MPI_Win win, void* base, MPI_Aint size) {
  const int code = PMPI_Win_attach(win, base, size);
  if (code == MPI_SUCCESS && active("detach-takes-newest-region")) {
    window_of(win).regions.push_back(base);
  }
  return code;
}

int MPI_Win_detach(MPI_Win win, const void* base) {
  if (auto& regions = window_of(win).regions; !regions.empty()) {
    base = regions.back();
    regions.pop_back();
  }
  return PMPI_Win_detach(win, base);
}

int MPI_Win_shared_query(MPI_Win win, int rank, MPI_Aint* size, int* disp_unit, void* base) {
  if (active("null-query-gives-rank-0") && rank == MPI_PROC_NULL) rank = 0;
  return PMPI_Win_shared_query(win, rank, size, disp_unit, base);
}
