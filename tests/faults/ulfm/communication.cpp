// Misbehaviours of ordinary calls that meet a death or a revocation. faults.tsv describes each.
#include "tests/faults/ulfm/next.hpp"

using namespace fault;

namespace {

bool is_death(int code) { return class_of(code) == MPIX_ERR_PROC_FAILED; }

}  // namespace

extern "C" {

int MPI_Send(const void* data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm) {
  if (active("proc_null_ignores_revocation") && dest == MPI_PROC_NULL) return MPI_SUCCESS;
  return PMPI_Send(data, count, type, dest, tag, comm);
}

int MPI_Ssend(const void* data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm) {
  const int code = PMPI_Ssend(data, count, type, dest, tag, comm);
  return active("ssend_to_dead_succeeds") && is_death(code) ? MPI_SUCCESS : code;
}

int MPI_Issend(const void* data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
               MPI_Request* request) {
  if (active("issend_fails_at_start") && failed_count(comm) > 0) return MPIX_ERR_PROC_FAILED;
  return PMPI_Issend(data, count, type, dest, tag, comm, request);
}

int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status* status) {
  const int code = PMPI_Probe(source, tag, comm, status);
  const bool revoked = class_of(code) == MPIX_ERR_REVOKED;
  return active("probe_calls_revocation_death") && revoked ? MPIX_ERR_PROC_FAILED : code;
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  const int code = PMPI_Wait(request, status);
  const bool pending = class_of(code) == MPIX_ERR_PROC_FAILED_PENDING;
  return active("wildcard_not_pending") && pending ? MPIX_ERR_PROC_FAILED : code;
}

int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  const int code = PMPI_Waitany(count, requests, index, status);
  if (active("waitany_loses_index") && is_death(code)) *index = MPI_UNDEFINED;
  return code;
}

int MPI_Exscan(const void* out, void* in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  const int code = PMPI_Exscan(out, in, count, type, op, comm);
  if (!is_death(code)) return code;
  if (active("exscan_hides_death") && on_last_rank()) return MPI_SUCCESS;
  return active("unaffected_ranks_succeed") && rank_in(comm) == 0 ? MPI_SUCCESS : code;
}

int MPI_Gather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
               MPI_Datatype in_type, int root, MPI_Comm comm) {
  const int code = PMPI_Gather(out, out_count, out_type, in, in_count, in_type, root, comm);
  const bool only_sends = rank_in(comm) != root;
  return active("unaffected_ranks_succeed") && is_death(code) && only_sends ? MPI_SUCCESS : code;
}

int MPI_Error_string(int code, char* text, int* length) {
  const bool shared = active("pending_has_no_string") && code == MPIX_ERR_PROC_FAILED_PENDING;
  return PMPI_Error_string(shared ? MPIX_ERR_PROC_FAILED : code, text, length);
}

}  // extern "C"
