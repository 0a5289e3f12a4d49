// Misbehaviour of the accumulates: their results, order and atomicity.
#include <unistd.h>

#include <cstdint>
#include <cstring>

#include "tests/faults/rma/windows.hpp"

using namespace fault;

namespace {

constexpr const char* kOvertaken = "read-overtakes-accumulate";

// Accumulates take effect in the order of their calls, so those that are held go first.
void keep_order(MPI_Win win, MPI_Op op) {
  if (active(kOvertaken) && op == MPI_NO_OP) return;
  release(win, Release::accumulates);
}

// Only in a passive epoch.
void read_now(void* result, MPI_Datatype type, int target, MPI_Aint disp, MPI_Win win) {
  PMPI_Fetch_and_op(nullptr, result, type, target, disp, MPI_NO_OP, win);
  PMPI_Win_flush(target, win);
}

}  // namespace

int MPI_Accumulate(const void* origin, int ocount, MPI_Datatype otype, int target, MPI_Aint disp,
                   int tcount, MPI_Datatype ttype, MPI_Op op, MPI_Win win) {
  if ((active(kOvertaken) || active("transfers-start-at-synchronisation")) &&
      hold(win, {Call::accumulate, origin, ocount, otype, target, disp, tcount, ttype, op})) {
    return MPI_SUCCESS;
  }
  keep_order(win, op);
  return PMPI_Accumulate(origin, ocount, otype, target, disp, tcount, ttype, op, win);
}

int MPI_Raccumulate(const void* origin, int ocount, MPI_Datatype otype, int target, MPI_Aint disp,
                    int tcount, MPI_Datatype ttype, MPI_Op op, MPI_Win win, MPI_Request* request) {
  keep_order(win, op);
  if (active("raccumulate-completes-early") && ocount > 1 && window_of(win).locks > 0 &&
      hold(win, {Call::accumulate, origin, ocount, otype, target, disp, tcount, ttype, op})) {
    target = MPI_PROC_NULL;  // for a request that is complete at once
  }
  return PMPI_Raccumulate(origin, ocount, otype, target, disp, tcount, ttype, op, win, request);
}

int MPI_Get_accumulate(const void* origin, int ocount, MPI_Datatype otype, void* result, int rcount,
                       MPI_Datatype rtype, int target, MPI_Aint disp, int tcount,
                       MPI_Datatype ttype, MPI_Op op, MPI_Win win) {
  keep_order(win, op);
  if (active("gapped-swap-returns-new-value") && op == MPI_REPLACE && ttype != MPI_DATATYPE_NULL &&
      !is_dense(ttype)) {
    PMPI_Accumulate(origin, ocount, otype, target, disp, tcount, ttype, op, win);
  }
  return PMPI_Get_accumulate(origin, ocount, otype, result, rcount, rtype, target, disp, tcount,
                             ttype, op, win);
}

int MPI_Rget_accumulate(const void* origin, int ocount, MPI_Datatype otype, void* result,
                        int rcount, MPI_Datatype rtype, int target, MPI_Aint disp, int tcount,
                        MPI_Datatype ttype, MPI_Op op, MPI_Win win, MPI_Request* request) {
  keep_order(win, op);
  return PMPI_Rget_accumulate(origin, ocount, otype, result, rcount, rtype, target, disp, tcount,
                              ttype, op, win, request);
}

int MPI_Fetch_and_op(const void* origin, void* result, MPI_Datatype type, int target, MPI_Aint disp,
                     MPI_Op op, MPI_Win win) {
  keep_order(win, op);
  const Window& window = window_of(win);
  if (!active("local-fetch-and-add-is-not-atomic") || op != MPI_SUM || window.locks == 0 ||
      target != window.rank) {
    return PMPI_Fetch_and_op(origin, result, type, target, disp, op, win);
  }
  read_now(result, type, target, disp, win);
  std::vector<char> sum = packed(result, 1, type);
  PMPI_Reduce_local(origin, sum.data(), 1, type, op);
  usleep(200);  // lets another rank in, even on one core
  const int code = PMPI_Accumulate(sum.data(), 1, type, target, disp, 1, type, MPI_REPLACE, win);
  PMPI_Win_flush(target, win);
  return code;
}

int MPI_Compare_and_swap(const void* origin, const void* compare, void* result, MPI_Datatype type,
                         int target, MPI_Aint disp, MPI_Win win) {
  keep_order(win, MPI_REPLACE);
  if (!active("swap-compares-32-bits") || window_of(win).locks == 0 || target < 0 ||
      type == MPI_DATATYPE_NULL || bytes_of(1, type) != sizeof(std::uint64_t)) {
    return PMPI_Compare_and_swap(origin, compare, result, type, target, disp, win);
  }
  std::uint64_t expected = 0, present = 0;
  std::memcpy(&expected, compare, sizeof expected);
  read_now(&present, type, target, disp, win);
  if (static_cast<std::uint32_t>(expected ^ present) == 0) expected = present;
  const int code = PMPI_Compare_and_swap(origin, &expected, result, type, target, disp, win);
  PMPI_Win_flush(target, win);
  return code;
}
