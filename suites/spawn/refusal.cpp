#include "suites/spawn/refusal.hpp"

#include <array>

#include "core/mpi/checks.hpp"

namespace commtest::suites::spawn {
namespace {

// Of a stack of errors, the last line has the cause.
std::string last_words(int code) {
  std::array<char, MPI_MAX_ERROR_STRING + 1> buffer{};
  int length = 0;
  PMPI_Error_string(code, buffer.data(), &length);
  std::string text = buffer.data();
  text.erase(text.find_last_not_of(" \n") + 1);
  return text.substr(text.rfind('\n') + 1);
}

}  // namespace

void leave_if_refused(harness::Context& t, const char* function, int code,
                      const char* likely_cause) {
  int is_refused = code != MPI_SUCCESS ? 1 : 0;
  SETUP_MPI(t, PMPI_Allreduce(MPI_IN_PLACE, &is_refused, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD));
  if (is_refused == 0) return;
  t.unsupported(fmt::format("{} gives {} ({}): {}", function,
                            mpi::class_name(mpi::error_class(code)), last_words(code),
                            likely_cause));
}

}  // namespace commtest::suites::spawn
