#include "suites/kit/completion.hpp"

#include <string_view>

#include "core/mpi/checks.hpp"
#include "suites/kit/expect.hpp"

namespace commtest::kit {

Completion complete_with(harness::Context& t, const char* function, MPI_Request& request,
                         bool wants_status) {
  const std::string_view call = function;
  std::array<MPI_Request, 2> list = {MPI_REQUEST_NULL, request};
  std::array<MPI_Status, 2> statuses{};
  for (MPI_Status& status : statuses) status.MPI_SOURCE = status.MPI_TAG = status.MPI_ERROR = -99;
  MPI_Status* const one = wants_status ? statuses.data() : MPI_STATUS_IGNORE;
  MPI_Status* const many = wants_status ? statuses.data() : MPI_STATUSES_IGNORE;
  std::array<int, 2> index = {1};
  int flag = 1;
  int code = MPI_SUCCESS;
  t.entering(function);
  if (call == "MPI_Wait") code = MPI_Wait(&list[1], one);
  if (call == "MPI_Test") code = MPI_Test(&list[1], &flag, one);
  if (call == "MPI_Waitany") code = MPI_Waitany(2, list.data(), index.data(), one);
  if (call == "MPI_Testany") code = MPI_Testany(2, list.data(), index.data(), &flag, one);
  if (call == "MPI_Waitsome") code = MPI_Waitsome(2, list.data(), &flag, index.data(), many);
  if (call == "MPI_Testsome") code = MPI_Testsome(2, list.data(), &flag, index.data(), many);
  if (call == "MPI_Waitall") code = MPI_Waitall(2, list.data(), many);
  if (call == "MPI_Testall") code = MPI_Testall(2, list.data(), &flag, many);
  request = list[1];
  if (flag != 0 && code == MPI_SUCCESS) expect(t, function, "index", index[0], 1);
  return {code, flag != 0 || code != MPI_SUCCESS, statuses[call.ends_with("all") ? 1 : 0]};
}

Completion finish_with(harness::Context& t, const char* call, MPI_Request& request,
                       bool wants_status) {
  Completion completion;
  while (!completion.is_done) completion = complete_with(t, call, request, wants_status);
  return completion;
}

void expect_failure(harness::Context& t, const char* call, MPI_Request& request, int error_class) {
  const Completion done = finish_with(t, call, request, true);
  const bool is_in_status =
      std::string_view(call).ends_with("some") || std::string_view(call).ends_with("all");
  if (mpi::check_class(t, call, done.code, is_in_status ? MPI_ERR_IN_STATUS : error_class) &&
      is_in_status) {
    expect(t, call, "MPI_ERROR", mpi::class_name(mpi::error_class(done.status.MPI_ERROR)),
           mpi::class_name(error_class), ProblemKind::wrong_error);
  }
}

}  // namespace commtest::kit
