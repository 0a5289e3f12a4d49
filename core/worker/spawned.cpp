#include "core/worker/spawned.hpp"

#include <mpi.h>

#include <csignal>

#include "core/mpi/start.hpp"
#include "core/mpi/yielding.hpp"
#include "core/worker/shared_files.hpp"
#include "core/worker/watchdog.hpp"

namespace commtest::worker {

int run_spawned(const std::function<void()>& body) {
  // For a launcher that stays after the ranks have gone. Their deadline is the one that counts.
  constexpr double kLongestLifeSeconds = 900;
  std::signal(SIGPIPE, SIG_IGN);
  Watchdog watchdog;
  watchdog.allow(kLongestLifeSeconds);
  mpi::start(harness::Start::init);
  mpi::let_errors_return();
  {
    const mpi::Yielding yielding{mpi::Yielding::Always()};
    PMPI_Barrier(MPI_COMM_WORLD);
    unlink_shared_files();
    body();
  }
  return MPI_Finalize() == MPI_SUCCESS ? 0 : 1;
}

}  // namespace commtest::worker
