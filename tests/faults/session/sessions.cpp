// Misbehaviour of sessions, and of the communicators that are made from their groups. Nothing here
// uses MPI_COMM_WORLD or MPI_COMM_SELF, which a process without MPI_Init lacks.
#include <mutex>
#include <vector>

#include "tests/faults/fault.hpp"

#ifdef MPI_SESSION_NULL

using namespace fault;

namespace {

std::mutex sessions_mutex;
std::vector<MPI_Session> sessions;
bool any_was_finalized = false;

std::vector<MPI_Session> open_sessions() {
  const std::lock_guard guard(sessions_mutex);
  return sessions;
}

bool is_user_defined(MPI_Errhandler handler) {
  return handler != MPI_ERRORS_RETURN && handler != MPI_ERRORS_ARE_FATAL &&
         handler != MPI_ERRORS_ABORT && handler != MPI_ERRHANDLER_NULL;
}

// The caller frees the result.
MPI_Group in_world_order(MPI_Group group, MPI_Session session) {
  MPI_Group world = MPI_GROUP_NULL;
  PMPI_Group_from_session_pset(session, "mpi://WORLD", &world);
  int size = 0;
  PMPI_Group_size(world, &size);
  std::vector<int> ranks;
  for (int world_rank = 0; world_rank < size; ++world_rank) {
    int rank = MPI_UNDEFINED;
    PMPI_Group_translate_ranks(world, 1, &world_rank, group, &rank);
    if (rank != MPI_UNDEFINED) ranks.push_back(rank);
  }
  PMPI_Group_free(&world);
  MPI_Group sorted = MPI_GROUP_NULL;
  PMPI_Group_incl(group, ranks.size(), ranks.data(), &sorted);
  return sorted;
}

}  // namespace

int MPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session* session) {
  const int code = PMPI_Session_init(info, handler, session);
  if (code != MPI_SUCCESS) return code;
  const std::lock_guard guard(sessions_mutex);
  sessions.push_back(*session);
  return code;
}

int MPI_Session_finalize(MPI_Session* session) {
  if (session != nullptr) {
    const std::lock_guard guard(sessions_mutex);
    if (std::erase(sessions, *session) > 0) any_was_finalized = true;
  }
  return PMPI_Session_finalize(session);
}

int MPI_Session_set_errhandler(MPI_Session session, MPI_Errhandler handler) {
  const int code = PMPI_Session_set_errhandler(session, handler);
  if (active("handler-is-set-on-every-session") && code == MPI_SUCCESS) {
    for (MPI_Session other : open_sessions()) PMPI_Session_set_errhandler(other, handler);
  }
  return code;
}

int MPI_Finalized(int* flag) {
  const int code = PMPI_Finalized(flag);
  if (active("last-session-sets-finalized") && code == MPI_SUCCESS) {
    int initialized = 0;
    PMPI_Initialized(&initialized);
    const std::lock_guard guard(sessions_mutex);
    if (initialized == 0 && any_was_finalized && sessions.empty()) *flag = 1;
  }
  return code;
}

int MPI_Comm_create_from_group(MPI_Group group, const char* tag, MPI_Info info,
                               MPI_Errhandler handler, MPI_Comm* comm) {
  if (active("communicator-drops-user-handler") && is_user_defined(handler)) {
    handler = MPI_ERRORS_RETURN;
  }
  const std::vector<MPI_Session> open = open_sessions();
  if (!active("communicator-is-in-world-order") || open.empty() || group == MPI_GROUP_NULL ||
      group == MPI_GROUP_EMPTY) {
    return PMPI_Comm_create_from_group(group, tag, info, handler, comm);
  }
  MPI_Group sorted = in_world_order(group, open.back());
  const int code = PMPI_Comm_create_from_group(sorted, tag, info, handler, comm);
  PMPI_Group_free(&sorted);
  return code;
}

#endif
