// Misbehaviour of receives, probes and counts.
#include <algorithm>

#include "tests/faults/p2p/requests.hpp"

using namespace fault;

namespace {

int bytes_in(const MPI_Status& status) {
  int bytes = 0;
  PMPI_Get_count(&status, MPI_BYTE, &bytes);
  return bytes;
}

int lowest_waiting_tag(int from, MPI_Comm comm) {
  MPI_Status first;
  PMPI_Probe(from, MPI_ANY_TAG, comm, &first);
  for (int tag = std::max(0, first.MPI_TAG - 128); tag < first.MPI_TAG; ++tag) {
    int found = 0;
    PMPI_Iprobe(first.MPI_SOURCE, tag, comm, &found, MPI_STATUS_IGNORE);
    if (found != 0) return tag;
  }
  return MPI_ANY_TAG;
}

int world_rank_of(int peer, MPI_Comm comm) {
  MPI_Group peers = MPI_GROUP_NULL, world = MPI_GROUP_NULL;
  int inter = 0, rank = 0;
  PMPI_Comm_test_inter(comm, &inter);
  (inter != 0 ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &peers);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(peers, 1, &peer, world, &rank);
  PMPI_Group_free(&peers);
  PMPI_Group_free(&world);
  return rank;
}

}  // namespace

int MPI_Recv(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status* status) {
  MPI_Status own{};
  if (status == MPI_STATUS_IGNORE) status = &own;
  if (active("any-tag-takes-lowest") && tag == MPI_ANY_TAG) tag = lowest_waiting_tag(from, comm);
  const int code = PMPI_Recv(buffer, count, type, from, tag, comm, status);
  auto* bytes = static_cast<char*>(buffer);
  if (active("truncation-overruns") && code == MPI_ERR_TRUNCATE && count > 0 && is_dense(type)) {
    bytes[bytes_of(count, type)] ^= 1;
  }
  if (active("short-rendezvous-overruns") && code == MPI_SUCCESS && is_dense(type)) {
    const int received = bytes_in(*status);
    if (received > 32768 && received < bytes_of(count, type)) bytes[received] ^= 1;
  }
  return code;
}

int MPI_Irecv(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
  const int code = PMPI_Irecv(buffer, count, type, from, tag, comm, request);
  if (!active("null-irecv-status-is-zero") || from != MPI_PROC_NULL) return code;
  Tracked known;
  known.on_status = [](MPI_Status& status) { status.MPI_SOURCE = status.MPI_TAG = 0; };
  return track(code, request, known);
}

int MPI_Recv_init(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  return track(PMPI_Recv_init(buffer, count, type, from, tag, comm, request), request,
               persistent_request());
}

int MPI_Iprobe(int from, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
  const int code = PMPI_Iprobe(from, tag, comm, flag, status);
  if (active("iprobe-shows-world-rank") && from == MPI_ANY_SOURCE && *flag != 0 &&
      status != MPI_STATUS_IGNORE) {
    status->MPI_SOURCE = world_rank_of(status->MPI_SOURCE, comm);
  }
  return code;
}

int MPI_Improbe(int from, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
                MPI_Status* status) {
  const int code = PMPI_Improbe(from, tag, comm, flag, message, status);
  if (active("null-improbe-gives-null") && from == MPI_PROC_NULL) *message = MPI_MESSAGE_NULL;
  return code;
}

int MPI_Mrecv(void* buffer, int count, MPI_Datatype type, MPI_Message* message,
              MPI_Status* status) {
  const int code = PMPI_Mrecv(buffer, count, type, message, status);
  if (active("mrecv-counts-capacity") && status != MPI_STATUS_IGNORE && bytes_in(*status) > 4096) {
    PMPI_Status_set_elements(status, MPI_BYTE, bytes_of(count, type));
  }
  return code;
}

int MPI_Get_count(const MPI_Status* status, MPI_Datatype type, int* count) {
  const int code = PMPI_Get_count(status, type, count);
  if (active("partial-count-rounds-down") && *count == MPI_UNDEFINED && bytes_of(1, type) > 0) {
    *count = bytes_in(*status) / bytes_of(1, type);
  }
  return code;
}
