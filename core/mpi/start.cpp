#include "core/mpi/start.hpp"

#include <fmt/format.h>
#include <mpi.h>

#include <stdexcept>

namespace commtest::mpi {
namespace {

// Kept, since a library may give a wrong answer later.
int provided_level = MPI_THREAD_SINGLE;

}  // namespace

int thread_level(harness::Start how) {
  switch (how) {
    case harness::Start::funneled:
      return MPI_THREAD_FUNNELED;
    case harness::Start::serialized:
      return MPI_THREAD_SERIALIZED;
    case harness::Start::multiple:
      return MPI_THREAD_MULTIPLE;
    default:
      return MPI_THREAD_SINGLE;
  }
}

void start(harness::Start how) {
  const int code = how == harness::Start::init
                       ? MPI_Init(nullptr, nullptr)
                       : MPI_Init_thread(nullptr, nullptr, thread_level(how), &provided_level);
  if (code != MPI_SUCCESS)
    throw std::runtime_error(fmt::format("MPI_Init returned the error code {}", code));
}

bool has_started_at(harness::Start how) { return provided_level >= thread_level(how); }

void let_errors_return() {
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  PMPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

}  // namespace commtest::mpi
