#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

namespace commtest::worker {

// At a deadline, tells the driver where this rank is. If nobody then ends the rank, or its parent
// goes away, it ends the rank itself: no worker outlives its run. It makes no MPI call.
class Watchdog {
 public:
  Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  void allow(double seconds);  // from now
  void renew(double seconds);  // the same, but cheap; with 0, as many as last time
  bool expired();

 private:
  void watch();

  std::mutex mutex_;
  std::condition_variable changed_;
  double allowed_ = 0;
  double deadline_;
  bool reported_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace commtest::worker
