// Misbehaviours of the ULFM calls themselves. faults.tsv describes each but shrink_hangs.
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <filesystem>

#include "tests/faults/ulfm/next.hpp"

using namespace fault;

namespace {

void replace(MPI_Group* group, MPI_Group with) {
  PMPI_Group_free(group);
  *group = with;
}

void keep_first(MPI_Group* group, int count) {
  int range[1][3] = {{0, count - 1, 1}};
  MPI_Group first = MPI_GROUP_NULL;
  PMPI_Group_range_incl(*group, 1, range, &first);
  replace(group, first);
}

void sort_as_in(MPI_Comm comm, MPI_Group* group) {
  MPI_Group all = MPI_GROUP_NULL;
  MPI_Group sorted = MPI_GROUP_NULL;
  PMPI_Comm_group(comm, &all);
  PMPI_Group_intersection(all, *group, &sorted);
  PMPI_Group_free(&all);
  replace(group, sorted);
}

void reorder(MPI_Comm* comm, int key) {
  MPI_Comm reordered = MPI_COMM_NULL;
  PMPI_Comm_split(*comm, 0, key, &reordered);
  PMPI_Comm_free(comm);
  *comm = reordered;
}

void ack_everything(MPI_Comm comm) {
  int acked = 0;
  NEXT(MPIX_Comm_ack_failed)(comm, size_of(comm), &acked);
}

// Each file in the folder $COMMTEST_HANGS is good for one.
bool uses_up_a_hang() {
  const char* const folder = std::getenv("COMMTEST_HANGS");
  if (folder == nullptr) return false;
  const std::filesystem::directory_iterator first(folder);
  return first != end(first) && remove(first->path());
}

}  // namespace

extern "C" {

int MPIX_Comm_is_revoked(MPI_Comm comm, int* flag) {
  const int code = NEXT(MPIX_Comm_is_revoked)(comm, flag);
  if (active("is_revoked_blind_on_inter") && is_inter(comm)) *flag = 0;
  if (active("is_revoked_after_death") && failed_count(comm) > 0) *flag = 1;
  if (active("true_is_minus_one") && *flag != 0) *flag = -1;
  return code;
}

int MPIX_Comm_get_failed(MPI_Comm comm, MPI_Group* failed) {
  const bool of_world = active("failed_group_of_world");
  const int code = NEXT(MPIX_Comm_get_failed)(of_world ? MPI_COMM_WORLD : comm, failed);
  if (active("failed_group_sorted")) sort_as_in(comm, failed);
  if (active("failed_group_holds_one") && failed_count(comm) > 1) keep_first(failed, 1);
  return code;
}

int MPIX_Comm_ack_failed(MPI_Comm comm, int num_to_ack, int* num_acked) {
  if (active("ack_takes_any_count")) num_to_ack = std::min(num_to_ack, size_of(comm));
  if (active("ack_ignores_limit") && num_to_ack > 0) num_to_ack = size_of(comm);
  const int code = NEXT(MPIX_Comm_ack_failed)(comm, num_to_ack, num_acked);
  if (active("ack_query_gives_zero") && num_to_ack == 0) *num_acked = 0;
  return code;
}

int MPIX_Comm_agree(MPI_Comm comm, int* flag) {
  const int given = *flag;
  if (active("agree_acks_by_itself")) ack_everything(comm);
  const int code = NEXT(MPIX_Comm_agree)(comm, flag);
  const bool failed = class_of(code) == MPIX_ERR_PROC_FAILED;
  if (active("agree_drops_sign_bit")) *flag &= INT_MAX;
  if (active("agree_keeps_flag_on_error") && failed) *flag = given;
  if (active("agree_hides_death_from_one") && failed && rank_in() == 1) return MPI_SUCCESS;
  if (active("agree_refuses_revoked") && is_revoked(comm)) return MPIX_ERR_REVOKED;
  if (active("agree_inter_mixes_groups") && is_inter(comm)) *flag &= given;
  return code;
}

int MPIX_Comm_iagree(MPI_Comm comm, int* flag, MPI_Request* request) {
  if (active("iagree_ignores_last_rank") && on_last_rank()) *flag = ~0;
  return NEXT(MPIX_Comm_iagree)(comm, flag, request);
}

int MPIX_Comm_shrink(MPI_Comm comm, MPI_Comm* newcomm) {
  const int code = NEXT(MPIX_Comm_shrink)(comm, newcomm);
  if (code != MPI_SUCCESS) return code;
  const int left = size_of(*newcomm);
  if (active("shrink_hangs") && rank_in() == 0 && uses_up_a_hang()) {
    for (;;) pause();
  }
  if (active("shrink_fills_gaps_from_end") && left < size_of(comm)) {
    reorder(newcomm, rank_in(comm) < left ? rank_in(comm) : -1);
  }
  if (active("shrink_sorts_by_world_rank")) reorder(newcomm, rank_in());
  if (active("shrink_drops_handler")) PMPI_Comm_set_errhandler(*newcomm, MPI_ERRORS_RETURN);
  return code;
}

}  // extern "C"
