#pragma once

#include <atomic>
#include <csignal>
#include <ctime>

namespace commtest::mpi {

// While it lives, a signal makes the thread that made it yield every 100 microseconds. That thread
// must also destroy it. Yielding decides whether a rank needs one; a further thread of the rank
// makes its own if is_in_use().
class YieldTimer {
 public:
  YieldTimer();
  YieldTimer(const YieldTimer&) = delete;
  YieldTimer& operator=(const YieldTimer&) = delete;
  ~YieldTimer();

  static bool is_in_use();  // by any thread of this process

 private:
  static void on_signal(int signal, siginfo_t* details, void* context);
  void give_way();

  timer_t timer_{};
  std::atomic<bool> is_on_ = false;
  int sleeps_left_ = 0;
};

}  // namespace commtest::mpi
