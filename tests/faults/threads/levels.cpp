// Misbehaviour of thread levels and of the main thread.
#include "tests/faults/fault.hpp"

using namespace fault;

namespace {

constexpr const char* kAlwaysMultiple = "level-is-always-multiple";

}  // namespace

int MPI_Init(int* argc, char*** argv) {
  if (!active(kAlwaysMultiple)) return PMPI_Init(argc, argv);
  int provided = 0;
  return PMPI_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, &provided);
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  if (active(kAlwaysMultiple)) required = MPI_THREAD_MULTIPLE;
  if (active("level-stops-at-serialized") && required == MPI_THREAD_MULTIPLE) {
    required = MPI_THREAD_SERIALIZED;
  }
  return PMPI_Init_thread(argc, argv, required, provided);
}

int MPI_Is_thread_main(int* flag) {
  const int code = PMPI_Is_thread_main(flag);
  if (active("serialized-threads-are-all-main") && code == MPI_SUCCESS) {
    int level = 0;
    PMPI_Query_thread(&level);
    if (level == MPI_THREAD_SERIALIZED) *flag = 1;
  }
  return code;
}
