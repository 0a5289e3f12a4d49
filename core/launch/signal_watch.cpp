#include "core/launch/signal_watch.hpp"

#include <algorithm>
#include <csignal>
#include <ctime>

namespace commtest::launch {
namespace {

constexpr int kWatched[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};

volatile std::sig_atomic_t requested_stop = 0;

void on_signal(int number) {
  if (number != SIGCHLD && requested_stop == 0) requested_stop = number;
}

sigset_t no_signals() {
  sigset_t none;
  sigemptyset(&none);
  return none;
}

}  // namespace

void watch_signals() {
  sigset_t blocked = no_signals();
  for (const int number : kWatched) sigaddset(&blocked, number);
  sigprocmask(SIG_BLOCK, &blocked, nullptr);
  for (const int number : kWatched) {
    // Under nohup, a hang-up stays ignored.
    if (std::signal(number, on_signal) == SIG_IGN && number == SIGHUP) std::signal(number, SIG_IGN);
  }
  // The console may be a pipe whose reader has gone; the report files still matter.
  std::signal(SIGPIPE, SIG_IGN);
}

int stop_signal() {
  // ppoll() delivers no signal while a descriptor is ready, so one may still be pending.
  sigset_t pending;
  sigpending(&pending);
  for (const int number : {SIGINT, SIGTERM}) {
    if (sigismember(&pending, number) == 1) on_signal(number);
  }
  return requested_stop;
}

void wait_for_event(std::vector<pollfd>& descriptors, double seconds) {
  const auto nanoseconds = static_cast<long long>(std::clamp(seconds, 0.0, 3600.0) * 1e9);
  const timespec limit{nanoseconds / 1000000000, nanoseconds % 1000000000};
  const sigset_t none = no_signals();
  ppoll(descriptors.data(), descriptors.size(), &limit, &none);
}

void restore_signals() {
  for (const int number : kWatched) std::signal(number, SIG_DFL);
  std::signal(SIGPIPE, SIG_DFL);
  const sigset_t none = no_signals();
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

}  // namespace commtest::launch
