#include "core/mpi/yielding.hpp"

#include <mpi.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>

#include "core/support/clock.hpp"

namespace commtest::mpi {
namespace {

constexpr itimerspec kOnce = {.it_value = {.tv_nsec = 100'000}};

bool is_always_on = false;
std::atomic<bool> is_on = false;
timer_t timer{};

// A yield to a process that never yields back costs a whole time slice, and a short sleep does not.
// Among ranks alone the yield is quicker.
void give_way() {
  constexpr double kSliceSeconds = 1e-3;
  constexpr int kSleepsAfterSlice = 500;
  constexpr timespec kShortestSleep = {.tv_nsec = 1};
  static int sleeps_left = 0;
  if (sleeps_left > 0) {
    --sleeps_left;
    nanosleep(&kShortestSleep, nullptr);
    return;
  }
  const double start = monotonic_seconds();
  sched_yield();
  if (monotonic_seconds() - start > kSliceSeconds) sleeps_left = kSleepsAfterSlice;
}

// The timer starts anew only after the yield. A periodic one would be due again by the time that
// the thread has its core back, and on a busy core the thread would do nothing but yield.
void yield_once(int /*signal*/) {
  const int code = errno;
  give_way();
  if (is_on) timer_settime(timer, 0, &kOnce, nullptr);
  errno = code;
}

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
  if (is_always_on || is_on) return;
  static const bool needed = barriers_burn_time_slices();
  if (needed) start();
}

Yielding::Yielding(Always /*tag*/) {
  is_always_on = true;
#ifndef OPEN_MPI  // which is told to yield by itself
  start();
#endif
}

void Yielding::start() {
  // The handler stays installed, since a signal may still be pending when the timer goes.
  const int signal = SIGRTMIN + 5;
  struct sigaction action{};
  action.sa_handler = yield_once;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return;
  is_on = has_timer_ = true;
  timer_settime(timer, 0, &kOnce, nullptr);
}

Yielding::~Yielding() {
  if (!has_timer_) return;
  is_on = false;
  timer_delete(timer);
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
