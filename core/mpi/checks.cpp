#include "core/mpi/checks.hpp"

#include <string_view>
#include <utility>

#include "core/mpi/ulfm.hpp"

namespace commtest::mpi {

int error_class(int code) {
  int result = code;
  if (code != MPI_SUCCESS) MPI_Error_class(code, &result);
  return result;
}

std::string class_name(int error_class) {
#define NAMED(constant) std::pair<int, std::string_view>(constant, #constant)
  static const std::pair<int, std::string_view> names[] = {NAMED(MPI_SUCCESS),
                                                           NAMED(MPI_ERR_BUFFER),
                                                           NAMED(MPI_ERR_COUNT),
                                                           NAMED(MPI_ERR_TYPE),
                                                           NAMED(MPI_ERR_TAG),
                                                           NAMED(MPI_ERR_COMM),
                                                           NAMED(MPI_ERR_RANK),
                                                           NAMED(MPI_ERR_REQUEST),
                                                           NAMED(MPI_ERR_ROOT),
                                                           NAMED(MPI_ERR_GROUP),
                                                           NAMED(MPI_ERR_OP),
                                                           NAMED(MPI_ERR_TOPOLOGY),
                                                           NAMED(MPI_ERR_ARG),
                                                           NAMED(MPI_ERR_UNKNOWN),
                                                           NAMED(MPI_ERR_TRUNCATE),
                                                           NAMED(MPI_ERR_OTHER),
                                                           NAMED(MPI_ERR_INTERN),
                                                           NAMED(MPI_ERR_IN_STATUS),
                                                           NAMED(MPI_ERR_PENDING),
                                                           NAMED(MPI_ERR_KEYVAL),
                                                           NAMED(MPI_ERR_NO_MEM),
                                                           NAMED(MPI_ERR_INFO),
                                                           NAMED(MPI_ERR_INFO_KEY),
                                                           NAMED(MPI_ERR_INFO_VALUE),
                                                           NAMED(MPI_ERR_INFO_NOKEY),
                                                           NAMED(MPI_ERR_SPAWN),
                                                           NAMED(MPI_ERR_WIN),
                                                           NAMED(MPI_ERR_SIZE),
                                                           NAMED(MPI_ERR_DISP),
                                                           NAMED(MPI_ERR_RMA_SYNC),
                                                           NAMED(MPI_ERR_RMA_RANGE),
                                                           NAMED(MPI_ERR_RMA_SHARED),
                                                           NAMED(MPI_ERR_RMA_FLAVOR),
                                                           NAMED(MPI_ERR_UNSUPPORTED_OPERATION),
                                                           NAMED(MPI_ERR_DIMS),
                                                           NAMED(MPI_ERR_FILE),
                                                           NAMED(MPI_ERR_NOT_SAME),
                                                           NAMED(MPI_ERR_AMODE),
                                                           NAMED(MPI_ERR_UNSUPPORTED_DATAREP),
                                                           NAMED(MPI_ERR_NO_SUCH_FILE),
                                                           NAMED(MPI_ERR_FILE_EXISTS),
                                                           NAMED(MPI_ERR_BAD_FILE),
                                                           NAMED(MPI_ERR_ACCESS),
                                                           NAMED(MPI_ERR_NO_SPACE),
                                                           NAMED(MPI_ERR_QUOTA),
                                                           NAMED(MPI_ERR_READ_ONLY),
                                                           NAMED(MPI_ERR_FILE_IN_USE),
                                                           NAMED(MPI_ERR_DUP_DATAREP),
                                                           NAMED(MPI_ERR_CONVERSION),
                                                           NAMED(MPI_ERR_IO),
                                                           NAMED(MPI_ERR_BASE),
                                                           NAMED(MPI_ERR_PORT),
                                                           NAMED(MPI_ERR_SERVICE),
                                                           NAMED(MPI_ERR_NAME),
                                                           NAMED(MPI_ERR_LOCKTYPE),
                                                           NAMED(MPI_ERR_ASSERT),
                                                           NAMED(MPI_ERR_RMA_CONFLICT),
                                                           NAMED(MPI_ERR_RMA_ATTACH),
                                                           NAMED(MPIX_ERR_PROC_FAILED),
                                                           NAMED(MPIX_ERR_PROC_FAILED_PENDING),
                                                           NAMED(MPIX_ERR_REVOKED)};
#undef NAMED
  for (const auto& [value, name] : names) {
    if (value == error_class) return std::string(name);
  }
  return fmt::format("error class {}", error_class);
}

bool check_class(harness::Context& t, const char* call, int code, int expected_class) {
  const int observed = error_class(code);
  if (observed == expected_class) return t.passed();
  return t.fail(
      call, mismatch(ProblemKind::wrong_error, class_name(expected_class), class_name(observed)));
}

void require_success(harness::Context& t, const char* call, int code) {
  if (code == MPI_SUCCESS) return;
  const std::string observed = class_name(error_class(code));
  t.error(call, {ProblemKind::setup, "set-up failed with " + observed, "MPI_SUCCESS", observed});
}

}  // namespace commtest::mpi
