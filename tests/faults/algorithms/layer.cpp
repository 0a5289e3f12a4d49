#include <csignal>
#include <cstdlib>
#include <string_view>

#include "tests/faults/fault.hpp"

// Faults that follow the algorithm or the component which the environment forces.
namespace {

bool forces(const char* variable, std::string_view choice) {
  const char* const value = std::getenv(variable);
  return value != nullptr && value == choice;
}

bool allreduce_is_doubling() {
  return forces("OMPI_MCA_coll_tuned_allreduce_algorithm", "recursive_doubling") ||
         forces("MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM", "recursive_doubling");
}

bool has_forced_iallreduce() {
  return std::getenv("OMPI_MCA_coll_libnbc_iallreduce_algorithm") != nullptr;
}

bool allreduce_is_wrong() {
  return fault::active("always-wrong") ||
         (allreduce_is_doubling() &&
          (fault::active("doubling-wrong") || fault::active("doubling-wrong-beside-crash") ||
           (fault::active("wrong-in-company") && has_forced_iallreduce())));
}

}  // namespace

int MPI_Allreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  const int code = PMPI_Allreduce(send, receive, count, type, op, comm);
  if (type == MPI_INT && count >= 1000 && allreduce_is_wrong()) ++*static_cast<int*>(receive);
  if (type == MPI_FLOAT && count == 1024 && allreduce_is_wrong()) ++*static_cast<float*>(receive);
  return code;
}

int MPI_Iallreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm, MPI_Request* request) {
  if (fault::active("binomial-crashes") &&
      forces("OMPI_MCA_coll_libnbc_iallreduce_algorithm", "binomial"))
    std::raise(SIGSEGV);
  if (fault::active("doubling-wrong-beside-crash") && has_forced_iallreduce()) std::raise(SIGSEGV);
  return PMPI_Iallreduce(send, receive, count, type, op, comm, request);
}

int MPI_Finalize() {
  if (fault::active("doubling-breaks-finalize") && allreduce_is_doubling()) std::raise(SIGSEGV);
  return PMPI_Finalize();
}

int MPI_Barrier(MPI_Comm comm) {
  const bool uses_network = forces("OMPI_MCA_btl", "self,tcp") || forces("MPIR_CVAR_NOLOCAL", "1");
  const int code = PMPI_Barrier(comm);
  return fault::active("network-fails") && uses_network ? MPI_ERR_INTERN : code;
}
