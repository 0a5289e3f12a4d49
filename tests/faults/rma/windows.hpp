#pragma once

#include <mutex>
#include <vector>

#include "tests/faults/buffers.hpp"

namespace fault {

enum class Call { put, get, accumulate };

// The arguments of an operation, which the layer may hold back and issue later.
struct Operation {
  Call call;
  const void* origin;
  int origin_count;
  MPI_Datatype origin_type;
  int target;
  MPI_Aint disp;
  int target_count;
  MPI_Datatype target_type;
  MPI_Op op = MPI_OP_NULL;
};

struct Window {
  int flavour = 0;  // 0 for a handle that is no window
  int rank = 0;
  int size = 0;
  std::vector<int> disp_units;  // of every rank, only where a misbehaviour needs them
  std::vector<void*> regions;   // attached, oldest first
  bool in_fence = false;
  bool in_start = false;
  bool owes_wait = false;  // the program was told that an open exposure epoch had ended
  int locks = 0;
  std::vector<Operation> held;
};

// Guards the list of windows, and each one's epochs and held operations.
inline std::recursive_mutex windows_mutex;

Window& window_of(MPI_Win win);

// Keeps the operation, but not a copy of its buffer. Refuses one that is empty or plainly wrong,
// which the library should answer.
bool hold(MPI_Win win, Operation operation);

enum class Release { all, accumulates, none, discard };

// Issues held operations, in the order of their calls. Returns the first error.
int release(MPI_Win win, Release which = Release::all);

// Takes the lock that MPI_Win_lock has put off, if there is one.
void take_late_lock();

// Waits for the exposure epoch that MPI_Win_test has wrongly called complete, if there is one.
void finish_exposure(MPI_Win win);

}  // namespace fault
