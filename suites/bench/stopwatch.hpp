#pragma once

#include <chrono>

namespace commtest::suites::bench {

// Not MPI_Wtime: the library under test does not get to time itself.
class Stopwatch {
 public:
  double nanoseconds() const {
    return std::chrono::duration<double, std::nano>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace commtest::suites::bench
