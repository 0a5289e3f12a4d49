// Faults that lie beside a known defect, or that end a job in some trials of a sweep.

#include <dlfcn.h>

#include <csignal>
#include <cstdlib>

#include "tests/faults/fault.hpp"

namespace {

// By name, since not every library has these.
template <class... Arguments>
int call_real(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

extern "C" {

int MPI_Pready(int partition, MPI_Request request) {
  if (fault::active("pready-does-nothing")) return MPI_SUCCESS;
  return call_real("PMPI_Pready", partition, request);
}

int MPI_Cart_map(MPI_Comm comm, int ndims, const int dims[], const int periods[], int* newrank) {
  const int code = PMPI_Cart_map(comm, ndims, dims, periods, newrank);
  if (fault::active("cart-map-gives-12345")) *newrank = 12345;
  return code;
}

int MPI_Alltoall_init(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                      int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                      MPI_Request* request) {
  if (fault::active("alltoall-init-moves-nothing")) sendcount = recvcount = 0;
  return call_real("PMPI_Alltoall_init", sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype,
                   comm, info, request);
}

int MPI_Bcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  static int* given_up = nullptr;
  const int code = PMPI_Bcast(buffer, count, type, root, comm);
  if (!fault::active("bcast-writes-after-its-error")) return code;
  if (given_up != nullptr) {
    ++*given_up;
  } else if (type == MPI_INT && count > 0) {
    given_up = static_cast<int*>(buffer);
    return MPI_ERR_OTHER;
  }
  return code;
}

int MPI_Scan(const void* sendbuf, void* recvbuf, int count, MPI_Datatype type, MPI_Op op,
             MPI_Comm comm) {
  constexpr int kLong = 30000;
  if (fault::active("scan-aborts") || (fault::active("long-scan-aborts") && count > kLong))
    std::abort();
  if (fault::active("scan-segfaults") || (fault::active("long-scan-segfaults") && count > kLong))
    std::raise(SIGSEGV);
  if (fault::active("scan-exits")) std::exit(3);
  if (fault::active("scan-calls-abort-with-0")) PMPI_Abort(MPI_COMM_WORLD, 0);
  return PMPI_Scan(sendbuf, recvbuf, count, type, op, comm);
}
}
