#include "core/mpi/yield_timer.hpp"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "core/support/clock.hpp"

namespace commtest::mpi {
namespace {

constexpr itimerspec kOnce = {.it_value = {.tv_nsec = 100'000}};

std::atomic<int> timers = 0;

}  // namespace

YieldTimer::YieldTimer() {
  const int signal = SIGRTMIN + 5;
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  sigaction(signal, &action, nullptr);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
  if (timer_create(CLOCK_MONOTONIC, &event, &timer_) != 0) return;
  ++timers;
  is_on_ = true;
  timer_settime(timer_, 0, &kOnce, nullptr);
}

// A signal that is pending is this thread's, and so is handled before timer_delete() returns.
YieldTimer::~YieldTimer() {
  if (!is_on_.exchange(false)) return;
  timer_delete(timer_);
  --timers;
}

bool YieldTimer::is_in_use() { return timers > 0; }

// The timer starts anew only after the yield. A periodic one would be due again by the time that
// the thread has its core back, and on a busy core the thread would do nothing but yield.
void YieldTimer::on_signal(int /*signal*/, siginfo_t* details, void* /*context*/) {
  if (details->si_code != SI_TIMER) return;
  const int code = errno;
  auto* const self = static_cast<YieldTimer*>(details->si_value.sival_ptr);
  self->give_way();
  if (self->is_on_) timer_settime(self->timer_, 0, &kOnce, nullptr);
  errno = code;
}

// A yield to a process that never yields back costs a whole time slice, and a short sleep does not.
// Among ranks alone the yield is quicker.
void YieldTimer::give_way() {
  constexpr double kSliceSeconds = 1e-3;
  constexpr int kSleepsAfterSlice = 500;
  constexpr timespec kShortestSleep = {.tv_nsec = 1};
  if (sleeps_left_ > 0) {
    --sleeps_left_;
    nanosleep(&kShortestSleep, nullptr);
    return;
  }
  const double start = monotonic_seconds();
  sched_yield();
  if (monotonic_seconds() - start > kSliceSeconds) sleeps_left_ = kSleepsAfterSlice;
}

}  // namespace commtest::mpi
