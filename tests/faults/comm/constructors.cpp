// Misbehaviour of communicator constructors.
#include <algorithm>
#include <array>
#include <vector>

#include "tests/faults/comm/origin.hpp"

using namespace fault;

int MPI_Comm_free(MPI_Comm* comm) {
  origins.erase(*comm);
  return PMPI_Comm_free(comm);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* made) {
  return made_by(Origin::kDup, PMPI_Comm_dup(comm, made), made);
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm* made, MPI_Request* request) {
  return made_by(Origin::kIdup, PMPI_Comm_idup(comm, made, request), made);
}

int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm* made) {
  if (active("split-ties-follow-world") && !is_inter(comm)) {
    const std::array<int, 2> mine = {key, rank_in()};
    std::vector<std::array<int, 2>> all(size_of(comm));
    PMPI_Allgather(mine.data(), 2, MPI_INT, all.data(), 2, MPI_INT, comm);
    key = std::ranges::count_if(all, [&](const auto& other) { return other < mine; });
  }
  return PMPI_Comm_split(comm, color, key, made);
}

int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* made) {
  if (active("split-type-ignores-key")) key = 0;
  const int code = PMPI_Comm_split_type(comm, type, key, info, made);
  const bool alone = active("split-type-undefined-gets-comm") && type == MPI_UNDEFINED;
  return alone ? PMPI_Comm_dup(MPI_COMM_SELF, made) : code;
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm* made) {
  int members = 0;
  if (active("create-subset-keeps-old-order")) PMPI_Group_size(group, &members);
  if (members == 0 || members == size_of(comm)) return PMPI_Comm_create(comm, group, made);
  MPI_Group all = MPI_GROUP_NULL, ordered = MPI_GROUP_NULL;
  PMPI_Comm_group(comm, &all);
  PMPI_Group_intersection(all, group, &ordered);
  const int code = PMPI_Comm_create(comm, ordered, made);
  PMPI_Group_free(&all);
  PMPI_Group_free(&ordered);
  return code;
}

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made) {
  const int code = PMPI_Comm_create_group(comm, group, tag, made);
  if (active("create-group-drops-handler") && code == MPI_SUCCESS && *made != MPI_COMM_NULL) {
    PMPI_Comm_set_errhandler(*made, MPI_ERRORS_RETURN);
  }
  return code;
}

#if MPI_VERSION >= 4 || (defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION >= 5)
int MPI_Comm_create_from_group(MPI_Group group, const char* tag, MPI_Info info,
                               MPI_Errhandler handler, MPI_Comm* made) {
  return made_by(Origin::kFromGroup, PMPI_Comm_create_from_group(group, tag, info, handler, made),
                 made);
}
#endif

int MPI_Intercomm_merge(MPI_Comm inter, int high, MPI_Comm* made) {
  if (active("uneven-merge-inverts-high")) {
    int remote_size = 0;
    PMPI_Comm_remote_size(inter, &remote_size);
    if (remote_size != size_of(inter)) high = high == 0;
  }
  if (active("tied-merge-takes-other-order")) {
    const int mine = high != 0;
    int theirs = 0;
    PMPI_Allreduce(&mine, &theirs, 1, MPI_INT, MPI_MAX, inter);
    if (mine == theirs) {
      PMPI_Intercomm_merge(inter, high, made);
      high = rank_in(*made) == rank_in(inter);
      PMPI_Comm_free(made);
    }
  }
  return PMPI_Intercomm_merge(inter, high, made);
}
