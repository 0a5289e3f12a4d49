#pragma once

#include "core/harness/case.hpp"

namespace commtest::mpi {

// A library that spins while it waits (MPICH) keeps its core from the very rank that it waits for,
// so with more ranks than cores each message costs a time slice. Where that is so, a timer signal
// makes this thread yield every 100 microseconds while the object lives. Elsewhere it does nothing.
//
// The first construction in a process is collective over the world: it measures a few barriers.
class Yielding {
 public:
  Yielding();
  // Without asking, for a job that is known to share its cores. Later ones then do nothing.
  struct Always {};
  explicit Yielding(Always);
  Yielding(const Yielding&) = delete;
  Yielding& operator=(const Yielding&) = delete;
  ~Yielding();

 private:
  void start();

  bool has_timer_ = false;
};

// Makes each case run under one.
void yield_in(harness::Cases& cases);

}  // namespace commtest::mpi
