// What locks exclude, and what they and the flushes complete.

#include <algorithm>

#include "suites/rma/int_window.hpp"
#include "suites/rma/topics.hpp"

namespace commtest::suites::rma {
namespace {

enum class Lock { exclusive, shared, all };

const char* name_of(Lock lock) {
  if (lock == Lock::all) return "MPI_Win_lock_all";
  return lock == Lock::exclusive ? "MPI_LOCK_EXCLUSIVE" : "MPI_LOCK_SHARED";
}

void lock(Context& t, Lock kind, int target, MPI_Win win) {
  if (kind == Lock::all) {
    CHECK_MPI(t, MPI_Win_lock_all(0, win));
  } else {
    const int type = kind == Lock::exclusive ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED;
    CHECK_MPI(t, MPI_Win_lock(type, target, 0, win));
  }
}

void unlock(Context& t, Lock kind, int target, MPI_Win win) {
  if (kind == Lock::all) {
    CHECK_MPI(t, MPI_Win_unlock_all(win));
  } else {
    CHECK_MPI(t, MPI_Win_unlock(target, win));
  }
}

// Both are complete on return. A rank's own memory is reached by a load or a store, which the lock
// must protect too.
int read_int(Context& t, const IntWindow& win, int target) {
  if (target == win.rank()) return win[0];
  int value = 0;
  CHECK_MPI(t, MPI_Get(&value, 1, MPI_INT, target, win.at(target), 1, MPI_INT, win));
  CHECK_MPI(t, MPI_Win_flush(target, win));
  return value;
}

void write_int(Context& t, const IntWindow& win, int target, int value) {
  if (target == win.rank()) {
    win[0] = value;
    return;
  }
  CHECK_MPI(t, MPI_Put(&value, 1, MPI_INT, target, win.at(target), 1, MPI_INT, win));
  CHECK_MPI(t, MPI_Win_flush(target, win));
}

// Rank 0 holds a lock when rank 1 asks for one. A lock may be taken as late as the first access, so
// rank 0 has completed one by then.
void contend(Context& t, const IntWindow& win, Lock held, Lock wanted, int target) {
  constexpr int kHalfDone = 1;
  constexpr int kDone = 2;
  constexpr const char* kWrong = "grants a lock while another rank holds one that conflicts";
  const char* const call = wanted == Lock::all ? "MPI_Win_lock_all" : "MPI_Win_lock";
  const bool holder_writes = held == Lock::exclusive;
  win.fill(kUnset);
  if (win.rank() == 0) {
    lock(t, held, target, win);
    if (holder_writes) write_int(t, win, target, kHalfDone);
    const int before = read_int(t, win, target);
    win.tell(1);
    be_late();
    expect_int(t, call, read_int(t, win, target), before, kWrong, ProblemKind::early_completion);
    if (holder_writes) write_int(t, win, target, kDone);
    unlock(t, held, target, win);
  } else if (win.rank() == 1) {
    win.hear(0);
    lock(t, wanted, target, win);
    expect_int(t, call, read_int(t, win, target), holder_writes ? kDone : kUnset, kWrong,
               ProblemKind::early_completion);
    if (wanted == Lock::exclusive) write_int(t, win, target, kDone + 1);
    unlock(t, wanted, target, win);
  }
}

void conflicting_locks_wait(Context& t, const IntWindow& win) {
  using enum Lock;
  constexpr std::pair<Lock, Lock> kConflicts[] = {{exclusive, exclusive},
                                                  {exclusive, shared},
                                                  {exclusive, all},
                                                  {shared, exclusive},
                                                  {all, exclusive}};
  constexpr const char* kTargets[] = {"the holder", "the waiter", "a third rank"};
  if (win.size() < 2) return;  // a shared window on a host with one rank
  for (const auto& [held, wanted] : kConflicts) {
    for (int target = 0; target < std::min(win.size(), 3); ++target) {
      const auto first = t.with("held", name_of(held));
      const auto second = t.with("wanted", name_of(wanted));
      const auto where = t.with("target_rank", kTargets[target]);
      contend(t, win, held, wanted, target);
    }
  }
}

void counter_under_lock(Context& t, const IntWindow& win) {
  constexpr int kRounds = 20;
  for (int round = 0; round < kRounds; ++round) {
    lock(t, Lock::exclusive, win.last(), win);
    write_int(t, win, win.last(), read_int(t, win, win.last()) + 1);
    unlock(t, Lock::exclusive, win.last(), win);
  }
  const int total = win.contents().front();
  if (win.rank() == win.last()) {
    expect_int(t, "MPI_Win_lock", total, kUnset + kRounds * win.size(),
               "loses updates that were made under an exclusive lock");
  }
}

// All these locks are held at once, so a library that takes any two for one hangs.
void other_locks_do_not_wait(Context& t, const IntWindow& win) {
  const IntWindow other(t, win.maker(), 1);
  lock(t, Lock::exclusive, win.next(), win);
  lock(t, Lock::exclusive, win.previous(), other);
  write_int(t, win, win.next(), win.rank());
  write_int(t, other, win.previous(), win.size() + win.rank());
  win.barrier();
  unlock(t, Lock::exclusive, win.next(), win);
  unlock(t, Lock::exclusive, win.previous(), other);
  expect_ints(t, "MPI_Put", {win.contents().front(), other.contents().front()},
              {win.previous(), win.size() + win.next()}, "mixes up two windows");
}

void one_unlock_leaves_the_others(Context& t, const IntWindow& win) {
  const Ints targets = counting_from(0, std::min(win.size(), 4));
  if (win.rank() == 0) {
    for (const int target : targets) lock(t, Lock::exclusive, target, win);
    for (const int target : targets) {
      write_int(t, win, target, target);
      unlock(t, Lock::exclusive, target, win);
    }
  }
  expect_int(t, "MPI_Put", win.contents().front(),
             win.rank() <= targets.back() ? win.rank() : kUnset,
             "goes wrong after another target was unlocked");
}

// Later locks are taken and given back as ever.
void lock_after_nocheck(Context& t, const IntWindow& win, Lock asserted) {
  const int next = win.next();
  if (asserted == Lock::all) {
    CHECK_MPI(t, MPI_Win_lock_all(MPI_MODE_NOCHECK, win));
  } else {
    CHECK_MPI(t, MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, MPI_MODE_NOCHECK, win));
  }
  write_int(t, win, next, 0);
  unlock(t, asserted, next, win);
  win.barrier();
  for (const Lock later : {asserted, Lock::exclusive, Lock::shared}) {
    lock(t, later, next, win);
    write_int(t, win, next, read_int(t, win, next) + 1);
    unlock(t, later, next, win);
  }
  expect_int(t, "MPI_Win_lock", win.contents().front(), 3,
             "loses an update after MPI_MODE_NOCHECK");
}

constexpr int kLongInts = 20'000;

// Rank 0 writes to the last rank and tells rank 1, which reads from there. The target takes no
// part, so no message to it can push the data ahead.
void third_rank_sees(Context& t, const IntWindow& win) {
  struct Completion {
    const char* call;
    Lock lock;
    int (*flush)(int, MPI_Win);
  };
  const Completion completions[] = {
      {"MPI_Win_unlock", Lock::shared, nullptr},
      {"MPI_Win_unlock_all", Lock::all, nullptr},
      {"MPI_Win_flush", Lock::shared, MPI_Win_flush},
      {"MPI_Win_flush_all", Lock::all, [](int, MPI_Win its) { return MPI_Win_flush_all(its); }}};
  if (win.size() < 2) return;
  const int target = win.last();
  int first = 0;
  for (const Completion& by : completions) {
    for (const int count : {1, kLongInts}) {
      const auto scope = t.with("count", count);
      const Ints sent = counting_from(++first, count);
      if (win.rank() == 0) {
        lock(t, by.lock, target, win);
        CHECK_MPI(
            t, MPI_Put(sent.data(), count, MPI_INT, target, win.at(target), count, MPI_INT, win));
        if (by.flush == nullptr) {
          unlock(t, by.lock, target, win);
        } else {
          t.entering(by.call);
          mpi::check_class(t, by.call, by.flush(target, win), MPI_SUCCESS);
        }
        win.tell(1);
        win.hear(1);
        if (by.flush != nullptr) unlock(t, by.lock, target, win);
      } else if (win.rank() == 1) {
        Ints got(count);
        win.hear(0);
        lock(t, Lock::shared, target, win);
        CHECK_MPI(t,
                  MPI_Get(got.data(), count, MPI_INT, target, win.at(target), count, MPI_INT, win));
        unlock(t, Lock::shared, target, win);
        expect_ints(t, by.call, got, sent, "returns before the data is at the target",
                    ProblemKind::early_completion);
        win.tell(0);
      }
    }
  }
}

constexpr int kManyCalls = 200;

// Each flush frees the one buffer for the next call, and a local one must not lose what is in
// flight.
void buffer_is_reused(Context& t, const IntWindow& win) {
  const int next = win.next();
  for (const bool is_for_all : {false, true}) {
    const int first = is_for_all ? kManyCalls : 0;
    int sent = 0;
    lock(t, Lock::all, next, win);
    for (int i = 0; i < kManyCalls; ++i) {
      sent = first + i;
      CHECK_MPI(t, MPI_Put(&sent, 1, MPI_INT, next, win.at(next, i), 1, MPI_INT, win));
      if (is_for_all) {
        CHECK_MPI(t, MPI_Win_flush_local_all(win));
      } else {
        CHECK_MPI(t, MPI_Win_flush_local(next, win));
      }
    }
    unlock(t, Lock::all, next, win);
    expect_ints(t, is_for_all ? "MPI_Win_flush_local_all" : "MPI_Win_flush_local", win.contents(),
                counting_from(first, kManyCalls), "returns while the origin buffer is still in use",
                ProblemKind::early_completion);
  }
}

void many_calls_in_one_epoch(Context& t, const IntWindow& win) {
  const int next = win.next();
  const Ints sent = counting_from(win.rank(), kManyCalls);
  Ints got(kManyCalls);
  lock(t, Lock::shared, next, win);
  for (int i = 0; i < kManyCalls; ++i)
    CHECK_MPI(t, MPI_Put(&sent[i], 1, MPI_INT, next, win.at(next, i), 1, MPI_INT, win));
  CHECK_MPI(t, MPI_Win_flush(next, win));
  for (int i = 0; i < kManyCalls; ++i)
    CHECK_MPI(t, MPI_Get(&got[i], 1, MPI_INT, next, win.at(next, i), 1, MPI_INT, win));
  unlock(t, Lock::shared, next, win);
  expect_ints(t, "MPI_Get", got, sent, "does not give what was put and flushed");
  expect_ints(t, "MPI_Put", win.contents(), counting_from(win.previous(), kManyCalls),
              "loses data among many calls");
}

}  // namespace

harness::Cases passive_cases() {
  constexpr const char* kLock = "One-Sided Communications: Lock";
  constexpr const char* kFlush = "One-Sided Communications: Flush and Sync";
  return {
      {.id = "rma.lock.conflicts",
       .claim = "An exclusive lock and any other lock on its target are never held at once.",
       .source = kLock,
       .needs = {.ranks = 2},
       .run = on_each_window("MPI_Win_lock", 1, conflicting_locks_wait)},
      {.id = "rma.lock.counter",
       .claim = "No update is lost when all ranks read and write one int under an exclusive lock.",
       .source = kLock,
       .run = on_each_window("MPI_Win_lock", 1, counter_under_lock)},
      {.id = "rma.lock.independent",
       .claim = "Exclusive locks on different ranks or windows can be held at once.",
       .source = kLock,
       .run = on_each_window("MPI_Win_lock", 1, other_locks_do_not_wait)},
      {.id = "rma.lock.several_targets",
       .claim = "Unlocking one target leaves the epochs on the others open.",
       .source = kLock,
       .run = on_each_window("MPI_Win_unlock", 1, one_unlock_leaves_the_others)},
      {.id = "rma.lock.nocheck",
       .claim = "MPI_MODE_NOCHECK holds only for the MPI_Win_lock that gives it.",
       .source = "One-Sided Communications: Assertions",
       .run = on_each_window(
           "MPI_Win_lock", 1,
           [](Context& t, const IntWindow& win) { lock_after_nocheck(t, win, Lock::exclusive); })},
      {.id = "rma.lock.nocheck_all",
       .claim = "MPI_MODE_NOCHECK holds only for the MPI_Win_lock_all that gives it.",
       .source = "One-Sided Communications: Assertions",
       .run = on_each_window(
           "MPI_Win_lock_all", 1,
           [](Context& t, const IntWindow& win) { lock_after_nocheck(t, win, Lock::all); })},
      {.id = "rma.flush.third_rank",
       .claim = "After a flush or an unlock, any rank gets the data that was put.",
       .source = kFlush,
       .needs = {.ranks = 2},
       .run = on_each_window("MPI_Put", kLongInts, third_rank_sees)},
      {.id = "rma.flush.reused_buffer",
       .claim = "After a local flush the origin buffer may be used for the next put.",
       .source = kFlush,
       .run = on_each_window("MPI_Win_flush_local", kManyCalls, buffer_is_reused)},
      {.id = "rma.flush.many_calls",
       .claim = "A flush completes hundreds of puts, which gets of the same epoch then see.",
       .source = kFlush,
       .run = on_each_window("MPI_Win_flush", kManyCalls, many_calls_in_one_epoch)},
  };
}

}  // namespace commtest::suites::rma
