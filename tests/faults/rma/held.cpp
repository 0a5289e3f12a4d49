// Operations that reach the library later than the program issued them.
#include "tests/faults/rma/windows.hpp"

namespace {

bool is_named(MPI_Datatype type) {
  int integers = 0, addresses = 0, types = 0, combiner = 0;
  PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
  return combiner == MPI_COMBINER_NAMED;
}

// The program may free its own type. MPI_Type_dup would run its attribute callbacks.
void retain(MPI_Datatype& type) {
  if (is_named(type)) return;
  PMPI_Type_contiguous(1, type, &type);
  PMPI_Type_commit(&type);
}

void let_go(MPI_Datatype& type) {
  if (!is_named(type)) PMPI_Type_free(&type);
}

int issue(const fault::Operation& o, MPI_Win win) {
  if (o.call == fault::Call::put) {
    return PMPI_Put(o.origin, o.origin_count, o.origin_type, o.target, o.disp, o.target_count,
                    o.target_type, win);
  }
  if (o.call == fault::Call::get) {
    return PMPI_Get(const_cast<void*>(o.origin), o.origin_count, o.origin_type, o.target, o.disp,
                    o.target_count, o.target_type, win);
  }
  return PMPI_Accumulate(o.origin, o.origin_count, o.origin_type, o.target, o.disp, o.target_count,
                         o.target_type, o.op, win);
}

}  // namespace

bool fault::hold(MPI_Win win, Operation operation) {
  const std::lock_guard guard(windows_mutex);
  Window& window = window_of(win);
  const bool in_epoch = window.in_fence || window.in_start || window.locks > 0;
  if (!in_epoch || operation.target < 0 || operation.target >= window.size ||
      operation.origin_count <= 0 || operation.origin_type == MPI_DATATYPE_NULL ||
      operation.target_count <= 0 || operation.target_type == MPI_DATATYPE_NULL) {
    return false;
  }
  retain(operation.origin_type);
  retain(operation.target_type);
  window.held.push_back(operation);
  return true;
}

int fault::release(MPI_Win win, Release which) {
  take_late_lock();
  const std::lock_guard guard(windows_mutex);
  Window& window = window_of(win);
  std::vector<Operation> operations;
  operations.swap(window.held);
  int first_error = MPI_SUCCESS;
  for (Operation& operation : operations) {
    if (which == Release::none ||
        (which == Release::accumulates && operation.call != Call::accumulate)) {
      window.held.push_back(operation);
      continue;
    }
    const int code = which == Release::discard ? MPI_SUCCESS : issue(operation, win);
    if (first_error == MPI_SUCCESS) first_error = code;
    let_go(operation.origin_type);
    let_go(operation.target_type);
  }
  return first_error;
}
