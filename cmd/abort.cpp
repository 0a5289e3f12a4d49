// The code of MPI_Abort becomes the exit status of the user's launcher. So in place, a layer that
// aborts with 0 would turn a dead job into a pass. The program comes before every layer and library
// in the search for a symbol, and passes each abort on with a code that fails.

#include <dlfcn.h>

#include <chrono>
#include <cstdint>
#include <thread>

namespace {

// A communicator is an integer or an address.
int abort_through(const char* function, std::intptr_t comm, int code) {
  constexpr int kExitStatuses = 256;
  // A launcher that hears of the abort first drops what the rank has just printed. Nothing tells
  // when it has passed that on.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  auto* const next = reinterpret_cast<int (*)(std::intptr_t, int)>(dlsym(RTLD_NEXT, function));
  return next(comm, code % kExitStatuses == 0 ? 1 : code);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): MPI's names
extern "C" {
[[gnu::visibility("default")]] int MPI_Abort(std::intptr_t comm, int code) {
  return abort_through("MPI_Abort", comm, code);
}

[[gnu::visibility("default")]] int PMPI_Abort(std::intptr_t comm, int code) {
  return abort_through("PMPI_Abort", comm, code);
}
}
// NOLINTEND(readability-identifier-naming)
