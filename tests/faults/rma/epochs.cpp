// Misbehaviour of synchronisation: fences, post and start, locks and flushes.
#include "tests/faults/rma/windows.hpp"

using namespace fault;

namespace {

struct Lock {
  int type = 0;
  int target = 0;
  int assertions = 0;
  MPI_Win win = MPI_WIN_NULL;
};

// At most one lock is put off, so a process takes its locks in the order of its calls.
Lock late_lock;

// A lock must be held on return where it can protect loads and stores. With concurrent threads,
// taking it in another thread's call could block that thread.
bool may_lock_late(const Window& window, int target) {
  int level = MPI_THREAD_MULTIPLE;
  PMPI_Query_thread(&level);
  return level != MPI_THREAD_MULTIPLE && target >= 0 && target < window.size &&
         target != window.rank && window.locks == 0 &&
         (window.flavour == MPI_WIN_FLAVOR_CREATE || window.flavour == MPI_WIN_FLAVOR_DYNAMIC);
}

int count_locks(int code, MPI_Win win, int change) {
  const std::lock_guard guard(windows_mutex);
  if (code == MPI_SUCCESS) window_of(win).locks += change;
  return code;
}

int first_error(int earlier, int later) { return earlier != MPI_SUCCESS ? earlier : later; }

int release_locally(MPI_Win win) {
  return release(win, active("flush-local-keeps-put-buffer") ? Release::none : Release::all);
}

}  // namespace

void fault::take_late_lock() {
  if (late_lock.win == MPI_WIN_NULL) return;
  PMPI_Win_lock(late_lock.type, late_lock.target, late_lock.assertions, late_lock.win);
  late_lock = {};
}

void fault::finish_exposure(MPI_Win win) {
  Window& window = window_of(win);
  if (!window.owes_wait) return;
  window.owes_wait = false;
  PMPI_Win_wait(win);
}

int MPI_Win_fence(int assertions, MPI_Win win) {
  finish_exposure(win);
  const bool dropped = active("noput-fence-drops-puts") && (assertions & MPI_MODE_NOPUT) != 0;
  const int released = release(win, dropped ? Release::discard : Release::all);
  const int code = PMPI_Win_fence(assertions, win);
  window_of(win).in_fence = code == MPI_SUCCESS && (assertions & MPI_MODE_NOSUCCEED) == 0;
  return first_error(released, code);
}

int MPI_Win_post(MPI_Group group, int assertions, MPI_Win win) {
  finish_exposure(win);
  return PMPI_Win_post(group, assertions, win);
}

int MPI_Win_start(MPI_Group group, int assertions, MPI_Win win) {
  const int code = PMPI_Win_start(group, assertions, win);
  if (code == MPI_SUCCESS) window_of(win).in_start = true;
  return code;
}

int MPI_Win_complete(MPI_Win win) {
  const int released = release(win);
  window_of(win).in_start = false;
  return first_error(released, PMPI_Win_complete(win));
}

int MPI_Win_test(MPI_Win win, int* flag) {
  const int code = PMPI_Win_test(win, flag);
  Window& window = window_of(win);
  if (active("win-test-is-true-early") && code == MPI_SUCCESS && *flag == 0 &&
      window.flavour == MPI_WIN_FLAVOR_ALLOCATE) {
    window.owes_wait = true;
    *flag = 1;
  }
  return code;
}

int MPI_Win_lock(int type, int target, int assertions, MPI_Win win) {
  finish_exposure(win);
  take_late_lock();
  if (active("lock-is-taken-at-first-use") && may_lock_late(window_of(win), target) &&
      (type == MPI_LOCK_SHARED || type == MPI_LOCK_EXCLUSIVE)) {
    late_lock = {type, target, assertions, win};
    return count_locks(MPI_SUCCESS, win, 1);
  }
  return count_locks(PMPI_Win_lock(type, target, assertions, win), win, 1);
}

int MPI_Win_lock_all(int assertions, MPI_Win win) {
  finish_exposure(win);
  take_late_lock();
  if (active("lock-all-ignores-exclusive-lock")) assertions |= MPI_MODE_NOCHECK;
  return count_locks(PMPI_Win_lock_all(assertions, win), win, 1);
}

int MPI_Win_unlock(int target, MPI_Win win) {
  const int released = release(win);
  return first_error(released, count_locks(PMPI_Win_unlock(target, win), win, -1));
}

int MPI_Win_unlock_all(MPI_Win win) {
  const int released = release(win);
  return first_error(released, count_locks(PMPI_Win_unlock_all(win), win, -1));
}

int MPI_Win_sync(MPI_Win win) {
  take_late_lock();
  return PMPI_Win_sync(win);
}

int MPI_Win_flush(int target, MPI_Win win) {
  const int released = release(win);
  return first_error(released, PMPI_Win_flush(target, win));
}

int MPI_Win_flush_all(MPI_Win win) {
  const int released =
      release(win, active("flush-all-skips-last-rank") ? Release::none : Release::all);
  return first_error(released, PMPI_Win_flush_all(win));
}

int MPI_Win_flush_local(int target, MPI_Win win) {
  const int released = release_locally(win);
  return first_error(released, PMPI_Win_flush_local(target, win));
}

int MPI_Win_flush_local_all(MPI_Win win) {
  const int released = release_locally(win);
  return first_error(released, PMPI_Win_flush_local_all(win));
}
