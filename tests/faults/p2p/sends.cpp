// Misbehaviour of sends, of combined sends and receives, and of partitioned transfers.
#include <algorithm>
#include <memory>

#include "tests/faults/p2p/requests.hpp"

using namespace fault;

namespace {

constexpr const char* kSynchronous = "standard-send-is-synchronous";

int attached_bytes = 0;

}  // namespace

int MPI_Send(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  return (active(kSynchronous) ? PMPI_Ssend : PMPI_Send)(buffer, count, type, to, tag, comm);
}

int MPI_Isend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  const auto call = active(kSynchronous) ? PMPI_Issend : PMPI_Isend;
  return call(buffer, count, type, to, tag, comm, request);
}

int MPI_Send_init(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  Tracked known = persistent_request();
  if (active("gapped-send-restart-is-stale") && bytes_of(count, type) > 0 && !is_dense(type)) {
    const auto staged = std::make_shared<std::vector<char>>(bytes_of(count, type));
    PMPI_Type_dup(type, &type);  // the user may free the original
    known.on_start = [=](int start) {
      if (start == 1) std::ranges::copy(packed(buffer, count, type), staged->begin());
    };
    return track(PMPI_Send_init(staged->data(), staged->size(), MPI_PACKED, to, tag, comm, request),
                 request, known);
  }
  const auto call = active(kSynchronous) ? PMPI_Ssend_init : PMPI_Send_init;
  return track(call(buffer, count, type, to, tag, comm, request), request, known);
}

int MPI_Ssend_init(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                   MPI_Request* request) {
  const auto call = active("ssend-init-is-standard") ? PMPI_Send_init : PMPI_Ssend_init;
  return track(call(buffer, count, type, to, tag, comm, request), request, persistent_request());
}

int MPI_Buffer_attach(void* buffer, int size) {
  attached_bytes = size;
  return PMPI_Buffer_attach(buffer, size);
}

int MPI_Bsend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  const int code = PMPI_Bsend(buffer, count, type, to, tag, comm);
  const bool refused = active("bsend-exact-fit-fails") &&
                       bytes_of(count, type) + MPI_BSEND_OVERHEAD == attached_bytes;
  return refused ? MPI_ERR_BUFFER : code;
}

int MPI_Sendrecv_replace(void* buffer, int count, MPI_Datatype type, int to, int send_tag, int from,
                         int recv_tag, MPI_Comm comm, MPI_Status* status) {
  constexpr int kStaged = 2048;
  const bool cut =
      active("replace-stops-at-2k") && bytes_of(count, type) > kStaged && !is_dense(type);
  auto data = cut ? packed(buffer, count, type) : std::vector<char>();
  const int code =
      PMPI_Sendrecv_replace(buffer, count, type, to, send_tag, from, recv_tag, comm, status);
  if (cut) {
    int position = 0;
    std::copy_n(packed(buffer, count, type).begin(), kStaged, data.begin());
    PMPI_Unpack(data.data(), data.size(), &position, buffer, count, type, MPI_COMM_SELF);
  }
  return code;
}

#ifdef FAULT_HAS_MPI4_REQUESTS
int MPI_Isendrecv(const void* send, int scount, MPI_Datatype stype, int to, int send_tag,
                  void* recv, int rcount, MPI_Datatype rtype, int from, int recv_tag, MPI_Comm comm,
                  MPI_Request* request) {
  const int code = PMPI_Isendrecv(send, scount, stype, to, send_tag, recv, rcount, rtype, from,
                                  recv_tag, comm, request);
  if (!active("isendrecv-shows-send-tag") || from == MPI_PROC_NULL) return code;
  Tracked known;
  known.on_status = [=](MPI_Status& status) { status.MPI_TAG = send_tag; };
  return track(code, request, known);
}

// The library sends from a copy, which every call but MPI_Pready_list brings up to date.
int MPI_Psend_init(const void* buffer, int partitions, MPI_Count count, MPI_Datatype type, int to,
                   int tag, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  Tracked known = persistent_request();
  if (active("pready-list-sends-early-data") && bytes_of(count, type) > 0 && is_dense(type)) {
    const auto* user = static_cast<const char*>(buffer);
    const MPI_Aint each = bytes_of(count, type);
    const auto staged = std::make_shared<std::vector<char>>(partitions * each);
    known.on_start = [=](int) { std::copy_n(user, staged->size(), staged->data()); };
    known.on_ready = [=](int n) { std::copy_n(user + n * each, each, staged->data() + n * each); };
    buffer = staged->data();
  }
  return track(PMPI_Psend_init(buffer, partitions, count, type, to, tag, comm, info, request),
               request, known);
}

int MPI_Pready(int partition, MPI_Request request) {
  const Tracked* known = find_tracked(request);
  if (known != nullptr && known->on_ready) known->on_ready(partition);
  return PMPI_Pready(partition, request);
}

int MPI_Pready_range(int low, int high, MPI_Request request) {
  const Tracked* known = find_tracked(request);
  for (int n = low; n <= high && known != nullptr && known->on_ready; ++n) known->on_ready(n);
  return PMPI_Pready_range(low, high, request);
}

int MPI_Precv_init(void* buffer, int partitions, MPI_Count count, MPI_Datatype type, int from,
                   int tag, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return track(PMPI_Precv_init(buffer, partitions, count, type, from, tag, comm, info, request),
               request, persistent_request());
}

int MPI_Parrived(MPI_Request request, int partition, int* flag) {
  const int code = PMPI_Parrived(request, partition, flag);
  const Tracked* known = find_tracked(request);
  if (active("parrived-sticks-on-restart") && known != nullptr && known->starts > 1) *flag = 1;
  return code;
}
#endif
