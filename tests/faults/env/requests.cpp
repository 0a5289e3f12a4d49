// Misbehaviour of generalized requests, and of the statuses that their callbacks set.
#include "tests/faults/fault.hpp"

using namespace fault;

namespace {

// Stands between the library and the program's callbacks, until the request is freed.
struct Callbacks {
  MPI_Grequest_query_function* query;
  MPI_Grequest_free_function* free;
  MPI_Grequest_cancel_function* cancel;
  void* state;
};

int pass_query(void* state, MPI_Status* status) {
  const auto* user = static_cast<Callbacks*>(state);
  return user->query(user->state, status);
}

int pass_free(void* state) {
  const Callbacks user = *static_cast<Callbacks*>(state);
  delete static_cast<Callbacks*>(state);
  return user.free(user.state);
}

int cancel_as_incomplete(void* state, int /*complete*/) {
  const auto* user = static_cast<Callbacks*>(state);
  return user->cancel(user->state, 0);
}

}  // namespace

int MPI_Grequest_start(MPI_Grequest_query_function* query, MPI_Grequest_free_function* free,
                       MPI_Grequest_cancel_function* cancel, void* state, MPI_Request* request) {
  if (!active("cancel-callback-never-sees-complete") || query == nullptr || free == nullptr ||
      cancel == nullptr) {
    return PMPI_Grequest_start(query, free, cancel, state, request);
  }
  return PMPI_Grequest_start(pass_query, pass_free, cancel_as_incomplete,
                             new Callbacks{query, free, cancel, state}, request);
}

int MPI_Status_set_elements_x(MPI_Status* status, MPI_Datatype type, MPI_Count count) {
  if (active("set-elements-keeps-31-bits") && count > 0) count &= 0x7FFFFFFF;
  return PMPI_Status_set_elements_x(status, type, count);
}
