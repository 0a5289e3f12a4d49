// Follows the requests of nonblocking and persistent collectives.
#include <map>
#include <set>

#include "tests/faults/coll/blocks.hpp"

namespace {

struct Persistent {
  fault::StartHook hook;
  int starts = 0;
};

std::set<MPI_Request> flying;
std::map<MPI_Request, Persistent> hooked;

int start_hooked(MPI_Request* request, bool by_startall) {
  const auto found = hooked.find(*request);
  if (found == hooked.end()) return PMPI_Start(request);
  auto& [hook, starts] = found->second;
  return hook(++starts, by_startall) ? PMPI_Start(request) : MPI_SUCCESS;
}

int landed(int code) {
  flying.clear();
  return code;
}

}  // namespace

int fault::posted(int code, const MPI_Request* request) {
  if (code == MPI_SUCCESS) flying.insert(*request);
  return code;
}

bool fault::in_flight(MPI_Request request) { return flying.contains(request); }

int fault::initialised(int code, MPI_Comm comm, const MPI_Request* request, const StartHook& hook) {
  if (code != MPI_SUCCESS) return code;
  if (hook) hooked[*request] = {hook};
  return active("init-synchronises") ? PMPI_Barrier(comm) : code;
}

int MPI_Start(MPI_Request* request) {
  return hooked.empty() ? PMPI_Start(request) : start_hooked(request, false);
}

int MPI_Startall(int count, MPI_Request requests[]) {
  if (hooked.empty()) return PMPI_Startall(count, requests);
  int code = MPI_SUCCESS;
  for (int n = 0; n < count && code == MPI_SUCCESS; ++n) code = start_hooked(&requests[n], true);
  return code;
}

int MPI_Request_free(MPI_Request* request) {
  if (!hooked.empty()) hooked.erase(*request);
  return PMPI_Request_free(request);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  const bool odd = fault::active("status-envelope-is-junk") && fault::in_flight(*request);
  const int code = PMPI_Wait(request, status);
  if (odd && status != MPI_STATUS_IGNORE) status->MPI_SOURCE = status->MPI_TAG = 12345;
  return landed(code);
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
  return landed(PMPI_Waitall(count, requests, statuses));
}

int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  return landed(PMPI_Waitany(count, requests, index, status));
}

int MPI_Waitsome(int count, MPI_Request requests[], int* done, int at[], MPI_Status statuses[]) {
  return landed(PMPI_Waitsome(count, requests, done, at, statuses));
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  return landed(PMPI_Test(request, flag, status));
}

int MPI_Testall(int count, MPI_Request requests[], int* flag, MPI_Status statuses[]) {
  return landed(PMPI_Testall(count, requests, flag, statuses));
}

int MPI_Testany(int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status) {
  return landed(PMPI_Testany(count, requests, index, flag, status));
}

int MPI_Testsome(int count, MPI_Request requests[], int* done, int at[], MPI_Status statuses[]) {
  return landed(PMPI_Testsome(count, requests, done, at, statuses));
}
