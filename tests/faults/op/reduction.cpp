// Passes each reduction function through the table of misbehaviours.

#include "tests/faults/op/reduction.hpp"

#include <vector>

#include "tests/faults/fault.hpp"

namespace fault {

bool Reduction::is_inter() const {
  int inter = 0;
  PMPI_Comm_test_inter(comm, &inter);
  return inter != 0;
}

MPI_Aint Reduction::bytes() const {
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  PMPI_Type_get_extent(type, &lower_bound, &extent);
  return count * extent;
}

namespace {

int intercept(Reduction r, const Proceed& proceed) {
  const Misbehaviour* const chosen = misbehaviour_for(r);
  if (chosen == nullptr) return proceed(r);
  if (chosen->instead != nullptr) return chosen->instead(r, proceed);
  if (chosen->before != nullptr) chosen->before(r);
  const int code = proceed(r);
  if (chosen->after != nullptr) chosen->after(r);
  return code;
}

template <class Function>
Proceed unrooted(Function function) {
  return [function](const Reduction& r) {
    return function(r.sendbuf, r.recvbuf, r.count, r.type, r.op, r.comm);
  };
}

// A call that misbehaves completes at once, and leaves a null request.
template <class Function>
int intercept_nonblocking(const Reduction& reduction, Function function, MPI_Request* request) {
  const bool completes = misbehaviour_for(reduction) != nullptr;
  return intercept(reduction, [&](const Reduction& r) {
    const int code = function(r.sendbuf, r.recvbuf, r.count, r.type, r.op, r.comm, request);
    return completes ? PMPI_Wait(request, MPI_STATUS_IGNORE) : code;
  });
}

}  // namespace
}  // namespace fault

using fault::intercept;
using fault::Reduction;

#define UNROOTED(name)                                                                            \
  int name(const void* sendbuf, void* recvbuf, int count, MPI_Datatype type, MPI_Op op,           \
           MPI_Comm comm) {                                                                       \
    return intercept({#name, sendbuf, recvbuf, count, type, op, comm}, fault::unrooted(P##name)); \
  }
#define NONBLOCKING(name)                                                                          \
  int name(const void* sendbuf, void* recvbuf, int count, MPI_Datatype type, MPI_Op op,            \
           MPI_Comm comm, MPI_Request* request) {                                                  \
    return fault::intercept_nonblocking({#name, sendbuf, recvbuf, count, type, op, comm}, P##name, \
                                        request);                                                  \
  }

UNROOTED(MPI_Allreduce)
UNROOTED(MPI_Scan)
UNROOTED(MPI_Exscan)
UNROOTED(MPI_Reduce_scatter_block)
NONBLOCKING(MPI_Iallreduce)
NONBLOCKING(MPI_Iscan)

int MPI_Reduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype type, MPI_Op op,
               int root, MPI_Comm comm) {
  return intercept(
      {"MPI_Reduce", sendbuf, recvbuf, count, type, op, comm, root}, [](const Reduction& r) {
        return PMPI_Reduce(r.sendbuf, r.recvbuf, r.count, r.type, r.op, r.root, r.comm);
      });
}

int MPI_Reduce_scatter(const void* sendbuf, void* recvbuf, const int recvcounts[],
                       MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  const int count = recvcounts[fault::rank_in(comm)];
  return intercept({"MPI_Reduce_scatter", sendbuf, recvbuf, count, type, op, comm, 0, recvcounts},
                   [](const Reduction& r) {
                     return PMPI_Reduce_scatter(r.sendbuf, r.recvbuf, r.recvcounts, r.type, r.op,
                                                r.comm);
                   });
}

int MPI_Reduce_local(const void* inbuf, void* inoutbuf, int count, MPI_Datatype type, MPI_Op op) {
  return intercept({"MPI_Reduce_local", inbuf, inoutbuf, count, type, op}, [](const Reduction& r) {
    return PMPI_Reduce_local(r.sendbuf, r.recvbuf, r.count, r.type, r.op);
  });
}

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
int MPI_Allreduce_init(const void* sendbuf, void* recvbuf, int count, MPI_Datatype type, MPI_Op op,
                       MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  static std::vector<int> snapshot;
  if (fault::active("persistent-reads-input-at-init") && type == MPI_INT &&
      sendbuf != MPI_IN_PLACE) {
    snapshot.assign(static_cast<const int*>(sendbuf), static_cast<const int*>(sendbuf) + count);
    sendbuf = snapshot.data();
  }
  return PMPI_Allreduce_init(sendbuf, recvbuf, count, type, op, comm, info, request);
}
#endif
