#include "core/mpi/yielding.hpp"

#include <mpi.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

namespace commtest::mpi {
namespace {

constexpr timespec kInterval = {.tv_sec = 0, .tv_nsec = 100'000};

bool is_always_on = false;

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
  if (is_always_on) return;
  static const bool needed = barriers_burn_time_slices();
  if (needed) start();
}

Yielding::Yielding(Always /*tag*/) {
  is_always_on = true;
  start();
}

void Yielding::start() {
  // The handler stays installed, since a signal may still be pending when the timer goes.
  const int signal = SIGRTMIN + 5;
  struct sigaction action{};
  action.sa_handler = [](int) { sched_yield(); };
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
  timer_t timer{};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return;
  timer_ = timer;
  const itimerspec period = {.it_interval = kInterval, .it_value = kInterval};
  timer_settime(timer, 0, &period, nullptr);
}

Yielding::~Yielding() {
  if (timer_) timer_delete(*timer_);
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
