// Misbehaviours of the one-sided accumulate functions. faults.tsv describes each.

#include "tests/faults/fault.hpp"

using fault::active;

int MPI_Accumulate(const void* origin, int origin_count, MPI_Datatype origin_type, int rank,
                   MPI_Aint displacement, int count, MPI_Datatype type, MPI_Op op, MPI_Win win) {
  if (active("long-accumulate-replaces") && count > 9) op = MPI_REPLACE;
  if (active("replace-adds-shorts") && op == MPI_REPLACE && type == MPI_SHORT) op = MPI_SUM;
  if (active("accumulate-drops-last-of-many") && op == MPI_PROD && count > 1000) {
    origin_count = --count;
  }
  if (active("accumulate-to-self-lost") && op == MPI_BXOR && rank == fault::rank_in()) {
    return MPI_SUCCESS;
  }
  if (active("accumulate-ignores-target-stride") && count == 1) type = origin_type;
  return PMPI_Accumulate(origin, origin_count, origin_type, rank, displacement, count, type, op,
                         win);
}

int MPI_Fetch_and_op(const void* origin, void* result, MPI_Datatype type, int rank,
                     MPI_Aint displacement, MPI_Op op, MPI_Win win) {
  if (active("no-op-replaces-doubles") && op == MPI_NO_OP && type == MPI_DOUBLE) op = MPI_REPLACE;
  if (active("fetch-and-op-fetches-new-value") && op == MPI_SUM && type == MPI_LONG) {
    PMPI_Accumulate(origin, 1, type, rank, displacement, 1, type, op, win);
    op = MPI_NO_OP;
  }
  return PMPI_Fetch_and_op(origin, result, type, rank, displacement, op, win);
}

int MPI_Compare_and_swap(const void* origin, const void* compared, void* result, MPI_Datatype type,
                         int rank, MPI_Aint displacement, MPI_Win win) {
  if (active("swap-compares-half-a-long") && type == MPI_LONG) type = MPI_INT;
  return PMPI_Compare_and_swap(origin, compared, result, type, rank, displacement, win);
}
