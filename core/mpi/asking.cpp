#include "core/mpi/asking.hpp"

#include <mpi.h>

#include <array>
#include <utility>

namespace commtest::mpi {
namespace {

// After a user's handler, a library may return MPI_SUCCESS.
bool question_has_failed = false;

void note_failed_question(MPI_Comm* /*comm*/, int* /*code*/, ...) { question_has_failed = true; }

}  // namespace

// The error goes to MPI_COMM_SELF from MPI 4.0 on, and to MPI_COMM_WORLD before.
bool succeeds(const std::function<int()>& call) {
  std::array<std::pair<MPI_Comm, MPI_Errhandler>, 2> earlier = {
      {{MPI_COMM_SELF, MPI_ERRHANDLER_NULL}, {MPI_COMM_WORLD, MPI_ERRHANDLER_NULL}}};
  MPI_Errhandler own = MPI_ERRHANDLER_NULL;
  PMPI_Comm_create_errhandler(note_failed_question, &own);
  for (auto& [comm, handler] : earlier) {
    PMPI_Comm_get_errhandler(comm, &handler);
    PMPI_Comm_set_errhandler(comm, own);
  }
  question_has_failed = false;
  const int code = call();
  for (auto& [comm, handler] : earlier) {
    PMPI_Comm_set_errhandler(comm, handler);
    PMPI_Errhandler_free(&handler);
  }
  PMPI_Errhandler_free(&own);
  return code == MPI_SUCCESS && !question_has_failed;
}

}  // namespace commtest::mpi
