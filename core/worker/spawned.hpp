#pragma once

#include <functional>

namespace commtest::worker {

// The life of a process that a case has spawned: `body` runs between MPI_Init and MPI_Finalize. The
// process has no line to the driver, and ends when its launcher goes away.
int run_spawned(const std::function<void()>& body);

}  // namespace commtest::worker
