#pragma once

#include <mpi.h>

#include <functional>
#include <vector>

#include "core/harness/case.hpp"
#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/kit/numbered.hpp"

namespace commtest::suites::threads {

using harness::Context;

constexpr int kThreads = 4;

// Counts of MPI_INT.
constexpr int kEager = 3;
constexpr int kRendezvous = 20000;

struct Team;

// One of the threads that run_threads() starts.
class Thread {
 public:
  Thread(Team& team, int index) : team_(team), index_(index) {}

  int index() const { return index_; }

  // Waits for the rank's other threads, but not for those that have ended.
  void meet();

  // The condition of a loop of local calls. It holds until many rounds have overlapped those of
  // other threads, or until it is plain that the threads get only one core.
  bool keeps_racing();

 private:
  Team& team_;
  int index_;
  int rounds_ = 0;
  long long last_tick_ = 0;
};

// Each thread has a Context of its own.
using ThreadBody = std::function<void(Context&, Thread&)>;

// Runs `body` in new threads, which start together. Meanwhile the case's thread makes no MPI call:
// it takes over their problems, and names `call` for a crash, or the call of one that is stuck.
void run_threads(Context& t, const char* call, const ThreadBody& body, int threads = kThreads);

// Collective over the world: a trial in which threads repeat `round`, given their index and its
// number. Only rank 0 races: with the other ranks idle, its threads get cores side by side.
void race(Context& t, const char* function, const std::function<void(Context&, int, int)>& round);

// Collective over the world: a duplicate of it for each thread.
std::vector<mpi::Comm> comm_for_each_thread(Context& t);

// So many, or more under --thorough.
int rounds(const Context& t, int usual);

inline int next_rank(const Context& t) { return (t.rank() + 1) % t.size(); }
inline int previous_rank(const Context& t) { return (t.rank() + t.size() - 1) % t.size(); }

// Of a message, for kit::numbered().
constexpr int serial_of(int rank, int thread, int round) {
  return (rank % 4096 * kThreads + thread) * 10000 + round % 10000;
}

// Collective over `comm`: each rank sends to the next, and checks what the previous one has sent.
void pass_round(Context& t, MPI_Comm comm, int count, int thread, int round);

// Collective over `comm`: an MPI_Allreduce, whose result depends on `salt`.
void sum_ranks(Context& t, MPI_Comm comm, int salt);

}  // namespace commtest::suites::threads
