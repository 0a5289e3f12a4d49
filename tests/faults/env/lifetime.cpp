// Misbehaviour of finalisation, of MPI itself and of the tool interface.
#include <vector>

#include "tests/faults/fault.hpp"

using namespace fault;

namespace {

constexpr const char* kOldestFirst = "finalize-deletes-oldest-first";
constexpr const char* kUncounted = "tool-init-is-not-counted";

std::vector<int> keys_on_self;  // oldest first
bool tools_are_open = false;
int tools_level = MPI_THREAD_SINGLE;

}  // namespace

int MPI_Comm_set_attr(MPI_Comm comm, int keyval, void* value) {
  const int code = PMPI_Comm_set_attr(comm, keyval, value);
  if (active(kOldestFirst) && code == MPI_SUCCESS && comm == MPI_COMM_SELF) {
    std::erase(keys_on_self, keyval);
    keys_on_self.push_back(keyval);
  }
  return code;
}

int MPI_Comm_delete_attr(MPI_Comm comm, int keyval) {
  if (active(kOldestFirst) && comm == MPI_COMM_SELF) std::erase(keys_on_self, keyval);
  return PMPI_Comm_delete_attr(comm, keyval);
}

int MPI_Finalize() {
  while (!keys_on_self.empty()) MPI_Comm_delete_attr(MPI_COMM_SELF, keys_on_self.front());
  return PMPI_Finalize();
}

int MPI_T_init_thread(int required, int* provided) {
  if (!active(kUncounted)) return PMPI_T_init_thread(required, provided);
  const int code = tools_are_open ? MPI_SUCCESS : PMPI_T_init_thread(required, &tools_level);
  tools_are_open = code == MPI_SUCCESS;
  *provided = tools_level;
  return code;
}

int MPI_T_finalize() {
  if (active(kUncounted)) tools_are_open = false;
  return PMPI_T_finalize();
}
