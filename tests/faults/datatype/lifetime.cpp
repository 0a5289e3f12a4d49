// Misbehaviour of committing a type, and of freeing one that a receive still uses.
#include <set>

#include "tests/faults/datatype/shape.hpp"

using namespace fault;

namespace {

struct Receive {
  MPI_Datatype type;  // null once the user has freed it
  char* first_byte;
};

std::set<MPI_Datatype> committed;
std::map<MPI_Request, Receive> receives;

// Forgets the requests, and gives the bytes to garble when they are complete.
std::vector<char*> orphans_among(int count, const MPI_Request* requests) {
  std::vector<char*> orphans;
  for (int n = 0; n < count && !receives.empty(); ++n) {
    const auto receive = receives.extract(requests[n]);
    if (receive && receive.mapped().type == MPI_DATATYPE_NULL) {
      orphans.push_back(receive.mapped().first_byte);
    }
  }
  return orphans;
}

int garbled(const std::vector<char*>& orphans, int code) {
  for (char* byte : orphans) *byte ^= 1;
  return code;
}

}  // namespace

int MPI_Type_commit(MPI_Datatype* type) {
  const int code = PMPI_Type_commit(type);
  const bool again =
      active("second-commit-fails") && Shape(*type).derived() && !committed.insert(*type).second;
  return again ? MPI_ERR_TYPE : code;
}

int MPI_Type_free(MPI_Datatype* type) {
  committed.erase(*type);
  if (auto right = decoded_as.extract(*type)) PMPI_Type_free(&right.mapped());
  for (auto& [request, receive] : receives) {
    if (receive.type == *type) receive.type = MPI_DATATYPE_NULL;
  }
  return PMPI_Type_free(type);
}

int MPI_Irecv(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
  const int code = PMPI_Irecv(buffer, count, type, from, tag, comm, request);
  if (!active("free-spoils-pending-receive") || code != MPI_SUCCESS) return code;
  receives.erase(*request);
  if (const Shape shape(type); count > 0 && shape.size > 0 && from != MPI_PROC_NULL) {
    receives[*request] = {type, static_cast<char*>(buffer) + shape.true_lb};
  }
  return code;
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  const auto orphans = orphans_among(1, request);
  return garbled(orphans, PMPI_Wait(request, status));
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
  const auto orphans = orphans_among(count, requests);
  return garbled(orphans, PMPI_Waitall(count, requests, statuses));
}
