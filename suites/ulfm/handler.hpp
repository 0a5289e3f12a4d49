#pragma once

#include "core/harness/context.hpp"
#include "core/mpi/owned.hpp"

namespace commtest::suites::ulfm {

// A user error handler on one communicator, which records its calls and revokes the communicator.
// Only one may live at a time, since MPI gives a handler no state of its own.
class RevokingHandler {
 public:
  RevokingHandler(harness::Context& t, MPI_Comm comm);

  // The handler must have run once since the last check, for this communicator and class.
  void check_called(harness::Context& t, MPI_Comm comm, int error_class) const;

 private:
  mpi::Errhandler handler_;
};

}  // namespace commtest::suites::ulfm
