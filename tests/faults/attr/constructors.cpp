// Constructors that copy attributes when they must not, or fail to when they must.
#include <optional>

#include "tests/faults/fault.hpp"

namespace {

using fault::active;

struct Postponed {
  MPI_Comm original;
  MPI_Comm* copy;
};
std::optional<Postponed> postponed;

}  // namespace

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm* part) {
  if (active("one-rank-split-is-dup") && fault::size_of(comm) == 1 && colour != MPI_UNDEFINED) {
    return PMPI_Comm_dup(comm, part);
  }
  return PMPI_Comm_split(comm, colour, key, part);
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm* copy) {
  if (active("dup-with-info-copies-nothing")) return PMPI_Comm_split(comm, 0, 0, copy);
  return PMPI_Comm_dup_with_info(comm, info, copy);
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm* copy, MPI_Request* request) {
  if (!active("idup-copies-at-wait")) return PMPI_Comm_idup(comm, copy, request);
  postponed = {comm, copy};
  return PMPI_Ibarrier(comm, request);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  const int code = PMPI_Wait(request, status);
  if (!postponed) return code;
  const auto [original, copy] = *postponed;
  postponed.reset();
  return PMPI_Comm_dup(original, copy);
}

int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype* made) {
  if (active("contiguous-of-one-is-dup") && count == 1) return PMPI_Type_dup(old, made);
  return PMPI_Type_contiguous(count, old, made);
}
