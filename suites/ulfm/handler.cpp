#include "suites/ulfm/handler.hpp"

#include <vector>

#include "suites/ulfm/judge.hpp"

namespace commtest::suites::ulfm {
namespace {

struct HandlerCall {
  MPI_Comm comm;
  int code;
};

std::vector<HandlerCall> handler_calls;

void record_and_revoke(MPI_Comm* comm, int* code, ...) {
  handler_calls.push_back({*comm, *code});
  MPIX_Comm_revoke(*comm);
}

}  // namespace

RevokingHandler::RevokingHandler(Context& t, MPI_Comm comm) {
  handler_calls.clear();
  SETUP_MPI(t, MPI_Comm_create_errhandler(record_and_revoke, handler_.address()));
  SETUP_MPI(t, MPI_Comm_set_errhandler(comm, handler_));
}

void RevokingHandler::check_called(Context& t, MPI_Comm comm, int error_class) const {
  t.equal("the number of calls of the error handler", std::ssize(handler_calls), 1);
  for (const HandlerCall& call : std::exchange(handler_calls, {})) {
    t.check(call.comm == comm, "the error handler",
            {ProblemKind::wrong_callback, "it was given another communicator"});
    check_one_of(t, "the code given to the error handler", mpi::error_class(call.code),
                 {error_class});
  }
}

}  // namespace commtest::suites::ulfm
