#include "core/mpi/yielding.hpp"

#include <mpi.h>

#include <ctime>
#include <optional>

#include "core/mpi/library.hpp"
#include "core/mpi/yield_timer.hpp"

namespace commtest::mpi {
namespace {

bool is_always_on = false;
// Not destroyed at exit, which any thread may call.
std::optional<YieldTimer>& main_timer = *new std::optional<YieldTimer>;

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// Processor time, unlike wall time, tells a spinning library from a busy machine.
bool barriers_burn_time_slices() {
  constexpr int kBarriers = 8;
  constexpr double kSecondsEach = 500e-6;
  PMPI_Barrier(MPI_COMM_WORLD);
  const double start = thread_seconds();
  for (int i = 0; i < kBarriers; ++i) PMPI_Barrier(MPI_COMM_WORLD);
  int slow = thread_seconds() - start > kBarriers * kSecondsEach ? 1 : 0;
  PMPI_Allreduce(MPI_IN_PLACE, &slow, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return slow != 0;
}

}  // namespace

Yielding::Yielding() {
  if (is_always_on || main_timer) return;
  static const bool needed = barriers_burn_time_slices();
  if (needed) start();
}

Yielding::Yielding(Always /*tag*/) {
  is_always_on = true;
  if (!main_timer && !is_open_mpi()) start();  // which is told to yield by itself
}

void Yielding::start() {
  main_timer.emplace();
  has_timer_ = true;
}

Yielding::~Yielding() {
  if (has_timer_) main_timer.reset();
}

void yield_in(harness::Cases& cases) {
  for (harness::Case& test : cases) {
    test.run = [run = std::move(test.run)](harness::Context& t) {
      const Yielding yielding;
      run(t);
    };
  }
}

}  // namespace commtest::mpi
