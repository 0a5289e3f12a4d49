// Misbehaviour of the calls that start, cancel and complete requests.
#include <algorithm>
#include <cstdlib>

#include "tests/faults/p2p/requests.hpp"

using namespace fault;

namespace {

// The handles as they were before a completion call.
struct Completion {
  std::vector<MPI_Request> handles;

  Completion(int count, const MPI_Request* requests) {
    if (count > 0 && requests != nullptr) handles.assign(requests, requests + count);
  }
  bool has_persistent() const {
    return std::ranges::any_of(handles, [](MPI_Request handle) {
      return tracked.contains(handle) && tracked.at(handle).persistent;
    });
  }
  void one(int index, MPI_Status* status) const {
    if (index < 0 || index >= std::ssize(handles)) return;
    const Tracked* known = find_tracked(handles[index]);
    if (known == nullptr) return;
    if (status != MPI_STATUS_IGNORE) {
      if (known->on_status) known->on_status(*status);
      if (active("cancelled-flag-sticks") && known->cancelled && known->starts > 1) {
        PMPI_Status_set_cancelled(status, 1);
      }
    }
    if (!known->persistent) tracked.erase(handles[index]);
  }
  // Without indices, the statuses are those of the first `done` handles.
  void many(int done, const int* indices, MPI_Status* statuses) const {
    for (int n = 0; n < done && !tracked.empty(); ++n) {
      one(indices == nullptr ? n : indices[n],
          statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[n]);
    }
  }
};

void note_start(MPI_Request request) {
  Tracked* known = find_tracked(request);
  if (known == nullptr) return;
  ++known->starts;
  if (known->on_start) known->on_start(known->starts);
}

// Open MPI may give a restarted request a new handle.
int start_tracked(MPI_Request* request) {
  note_start(*request);
  auto known = tracked.extract(*request);
  const int code = PMPI_Start(request);
  if (known) tracked[*request] = std::move(known.mapped());
  return code;
}

}  // namespace

int MPI_Start(MPI_Request* request) {
  return tracked.empty() ? PMPI_Start(request) : start_tracked(request);
}

int MPI_Startall(int count, MPI_Request requests[]) {
  if (tracked.empty()) return PMPI_Startall(count, requests);
  int code = MPI_SUCCESS;
  for (int n = 0; n < count && code == MPI_SUCCESS; ++n) {
    code = start_tracked(&requests[active("startall-goes-backwards") ? count - 1 - n : n]);
  }
  return code;
}

int MPI_Request_free(MPI_Request* request) {
  if (!tracked.empty()) tracked.erase(*request);
  return PMPI_Request_free(request);
}

int MPI_Cancel(MPI_Request* request) {
  const int code = PMPI_Cancel(request);
  Tracked* known = tracked.empty() ? nullptr : find_tracked(*request);
  if (known == nullptr || !known->persistent) return code;
  known->cancelled = true;
  return active("persistent-cancel-fails") ? MPI_ERR_REQUEST : code;
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  const Completion completion(1, request);
  const int code = PMPI_Wait(request, status);
  completion.one(0, status);
  return code;
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  const Completion completion(1, request);
  const int code = PMPI_Test(request, flag, status);
  if (*flag != 0) completion.one(0, status);
  return code;
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
  const Completion completion(count, requests);
  const bool hides = active("waitall-hides-persistent-error") && completion.has_persistent();
  const int code = PMPI_Waitall(count, requests, statuses);
  completion.many(count, nullptr, statuses);
  return hides ? MPI_SUCCESS : code;
}

int MPI_Testall(int count, MPI_Request requests[], int* flag, MPI_Status statuses[]) {
  const Completion completion(count, requests);
  const int code = PMPI_Testall(count, requests, flag, statuses);
  if (*flag == 0) return code;
  completion.many(count, nullptr, statuses);
  const auto nulls = std::ranges::count(completion.handles, MPI_REQUEST_NULL);
  const bool blames = active("testall-blames-null-request") && statuses != MPI_STATUSES_IGNORE &&
                      nulls > 0 && nulls < count;
  return blames ? MPI_ERR_IN_STATUS : code;
}

int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  const Completion completion(count, requests);
  const bool backwards = active("waitany-takes-last");
  if (backwards) std::reverse(requests, requests + count);
  const int code = PMPI_Waitany(count, requests, index, status);
  if (backwards) std::reverse(requests, requests + count);
  if (backwards && *index != MPI_UNDEFINED) *index = count - 1 - *index;
  completion.one(*index, status);
  if (active("waitany-aborts-on-truncation") && code == MPI_ERR_TRUNCATE) std::abort();
  return active("waitany-hides-truncation") && code == MPI_ERR_TRUNCATE ? MPI_SUCCESS : code;
}

int MPI_Testany(int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status) {
  const Completion completion(count, requests);
  const int code = PMPI_Testany(count, requests, index, flag, status);
  if (*flag == 0) return code;
  completion.one(*index, status);
  if (active("testany-picks-inactive") && *index == MPI_UNDEFINED && completion.has_persistent()) {
    *index = 0;
  }
  return code;
}

int MPI_Waitsome(int count, MPI_Request requests[], int* done, int at[], MPI_Status statuses[]) {
  const Completion completion(count, requests);
  const int code = PMPI_Waitsome(count, requests, done, at, statuses);
  completion.many(*done, at, statuses);
  return code;
}

int MPI_Testsome(int count, MPI_Request requests[], int* done, int at[], MPI_Status statuses[]) {
  const Completion completion(count, requests);
  const int code = PMPI_Testsome(count, requests, done, at, statuses);
  completion.many(*done, at, statuses);
  if (active("testsome-statuses-by-index") && statuses != MPI_STATUSES_IGNORE) {
    for (int n = *done - 1; n >= 0; --n) std::swap(statuses[n], statuses[at[n]]);
  }
  return code;
}
