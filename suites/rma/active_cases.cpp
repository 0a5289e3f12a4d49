// Who waits for whom under MPI_Win_fence, and under MPI_Win_post and MPI_Win_start.

#include <algorithm>

#include "suites/rma/int_window.hpp"
#include "suites/rma/topics.hpp"

namespace commtest::suites::rma {
namespace {

constexpr auto kEarly = ProblemKind::early_completion;
constexpr int kStored = 500;
constexpr int kPut = 1000;  // plus the origin's rank

// The first rank and the last.
Ints ends_of(const IntWindow& win) { return win.size() > 1 ? Ints{0, win.last()} : Ints{0}; }

// Every rank stores into both its ints just before it opens its window. The previous rank then
// gets one and overwrites the other.
class RingAccess {
 public:
  RingAccess(Context& t, const IntWindow& win) : t_(t), win_(win), sent_(kPut + win.rank()) {}

  void store() const { win_[0] = win_[1] = kStored; }
  void access() {
    const int next = win_.next();
    CHECK_MPI(t_, MPI_Get(&got_, 1, MPI_INT, next, win_.at(next, 0), 1, MPI_INT, win_));
    CHECK_MPI(t_, MPI_Put(&sent_, 1, MPI_INT, next, win_.at(next, 1), 1, MPI_INT, win_));
  }
  void check(const char* call, const char* wrong) const {
    expect_ints(t_, call, {got_, win_[1]}, {kStored, kPut + win_.previous()}, wrong, kEarly);
  }

 private:
  Context& t_;
  const IntWindow& win_;
  int sent_;
  int got_ = 0;
};

void fence_waits(Context& t, const IntWindow& win) {
  for (const int late : ends_of(win)) {
    for (const int assertion : {0, int{MPI_MODE_NOPRECEDE}}) {
      const auto scope = t.with("assert", assertion == 0 ? "0" : "MPI_MODE_NOPRECEDE");
      RingAccess ring(t, win);
      win.fill(kUnset);
      if (win.rank() == late) be_late();
      ring.store();
      CHECK_MPI(t, MPI_Win_fence(assertion, win));
      if (win.rank() == late) be_late();
      ring.access();
      CHECK_MPI(t, MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
      ring.check("MPI_Win_fence", "does not wait for a rank that is late");
    }
  }
}

// Each rank passes on what it was given in the epoch before.
void fences_in_a_row(Context& t, const IntWindow& win) {
  constexpr int kEpochs = 24;
  const int next = win.next();
  int token = win.rank();
  CHECK_MPI(t, MPI_Win_fence(0, win));
  for (int epoch = 1; epoch <= kEpochs; ++epoch) {
    CHECK_MPI(t, MPI_Put(&token, 1, MPI_INT, next, win.at(next, epoch % 2), 1, MPI_INT, win));
    CHECK_MPI(t, MPI_Win_fence(0, win));
    const int first_owner = (win.rank() + kEpochs * win.size() - epoch) % win.size();
    expect_int(t, "MPI_Win_fence", win[epoch % 2], first_owner + (epoch - 1) * kPut,
               "does not keep one epoch apart from the next", kEarly);
    token = first_owner + epoch * kPut;
    if (epoch % 5 == 0) CHECK_MPI(t, MPI_Win_fence(0, win));
  }
}

void exchange_in_ring(Context& t, const IntWindow& win, bool is_late) {
  RingAccess ring(t, win);
  if (is_late) be_late();
  ring.store();
  CHECK_MPI(t, MPI_Win_post(win.group({win.previous()}), 0, win));
  CHECK_MPI(t, MPI_Win_start(win.group({win.next()}), 0, win));
  if (is_late) be_late();
  ring.access();
  CHECK_MPI(t, MPI_Win_complete(win));
  CHECK_MPI(t, MPI_Win_wait(win));
  ring.check("MPI_Win_start", "does not keep accesses between MPI_Win_post and MPI_Win_wait");
}

void start_waits_for_post(Context& t, const IntWindow& win) {
  for (const int late : ends_of(win)) {
    win.fill(kUnset);
    exchange_in_ring(t, win, win.rank() == late);
  }
}

// A fence starts an epoch only if communication and another fence follow.
void other_epochs_after_fence(Context& t, const IntWindow& win) {
  const int next = win.next();
  CHECK_MPI(t, MPI_Win_fence(0, win));
  exchange_in_ring(t, win, false);
  CHECK_MPI(t, MPI_Win_fence(0, win));
  win.barrier();
  int got = 0;
  if (CHECK_MPI(t, MPI_Win_lock(MPI_LOCK_SHARED, next, 0, win))) {
    CHECK_MPI(t, MPI_Get(&got, 1, MPI_INT, next, win.at(next, 1), 1, MPI_INT, win));
    CHECK_MPI(t, MPI_Win_unlock(next, win));
    expect_int(t, "MPI_Get", got, kPut + win.rank(), "gives a wrong value after a fence");
  }
}

constexpr int kMostPeers = 4;

// Up to four ranks beside the first; alone, that is its own peer.
Ints peers_of_first(const IntWindow& win) {
  return win.size() == 1 ? Ints{0} : counting_from(1, std::min(win.last(), kMostPeers));
}

void wait_is_for_all_origins(Context& t, const IntWindow& win) {
  const Ints origins = peers_of_first(win);
  const int count = static_cast<int>(origins.size());
  const int index = win.rank() - origins.front();
  for (int late = 0; late < count; ++late) {
    // One origin has nothing to put, and must still be counted.
    const int idle = count > 1 ? (late + 1) % count : kUnset;
    win.fill(kUnset);
    if (win.rank() == 0) CHECK_MPI(t, MPI_Win_post(win.group(origins), 0, win));
    if (index >= 0 && index < count) {
      const int sent = kPut + index;
      CHECK_MPI(t, MPI_Win_start(win.group({0}), 0, win));
      if (index == late) be_late();
      if (index != idle)
        CHECK_MPI(t, MPI_Put(&sent, 1, MPI_INT, 0, win.at(0, index), 1, MPI_INT, win));
      CHECK_MPI(t, MPI_Win_complete(win));
    }
    if (win.rank() != 0) continue;
    CHECK_MPI(t, MPI_Win_wait(win));
    Ints expected = counting_from(kPut, count);
    if (idle != kUnset) expected[idle] = kUnset;
    expect_ints(t, "MPI_Win_wait", {&win[0], &win[count]}, expected,
                "returns before every origin has completed", kEarly);
  }
}

// Rank 0 accesses rank 1 and then rank 2, which has posted long before.
void post_matches_its_own_start(Context& t, const IntWindow& win) {
  if (win.size() < 3 || win.rank() > 2) return;  // a shared window may have fewer ranks
  if (win.rank() == 0) {
    win.hear(2);
    win.tell(1);
    for (const int target : {1, 2}) {
      CHECK_MPI(t, MPI_Win_start(win.group({target}), 0, win));
      CHECK_MPI(t, MPI_Put(&kPut, 1, MPI_INT, target, win.at(target), 1, MPI_INT, win));
      CHECK_MPI(t, MPI_Win_complete(win));
    }
    return;
  }
  if (win.rank() == 1) {
    win.hear(0);
    be_late();
  }
  win[0] = kStored;
  CHECK_MPI(t, MPI_Win_post(win.group({0}), 0, win));
  if (win.rank() == 2) win.tell(0);
  CHECK_MPI(t, MPI_Win_wait(win));
  expect_int(t, "MPI_Win_start", win[0], kPut, "takes the post of another rank for its target's",
             kEarly);
}

void test_until_done(Context& t, const IntWindow& win) {
  int flag = 0;
  while (flag == 0 && CHECK_MPI(t, MPI_Win_test(win, &flag))) {
  }
}

void test_tells_the_end(Context& t, const IntWindow& win) {
  // The second round shows that the first has closed its epoch.
  for (int round = 0; round < 2; ++round) {
    RingAccess ring(t, win);
    ring.store();
    CHECK_MPI(t, MPI_Win_post(win.group({win.previous()}), 0, win));
    int flag = kUnset;
    CHECK_MPI(t, MPI_Win_test(win, &flag));
    expect_int(t, "MPI_Win_test", flag, 0, "is not false before the origin has started", kEarly);
    win.barrier();
    CHECK_MPI(t, MPI_Win_start(win.group({win.next()}), 0, win));
    ring.access();
    if (flag != 1) {
      CHECK_MPI(t, MPI_Win_test(win, &flag));
      expect_int(t, "MPI_Win_test", flag, 0, "is not false before the origin has completed",
                 kEarly);
    }
    win.barrier();
    CHECK_MPI(t, MPI_Win_complete(win));
    if (flag != 1) test_until_done(t, win);
    ring.check("MPI_Win_test", "is true before the data has arrived");
  }
}

void nocheck_among_other_epochs(Context& t, const IntWindow& win) {
  exchange_in_ring(t, win, false);
  for (int round = 0; round < 2; ++round) {
    RingAccess ring(t, win);
    ring.store();
    CHECK_MPI(t, MPI_Win_post(win.group({win.previous()}), MPI_MODE_NOCHECK, win));
    int flag = kUnset;
    CHECK_MPI(t, MPI_Win_test(win, &flag));
    expect_int(t, "MPI_Win_test", flag, 0, "is not false before the origin has started", kEarly);
    int any_is_closed = flag == 1 ? 1 : 0;
    PMPI_Allreduce(MPI_IN_PLACE, &any_is_closed, 1, MPI_INT, MPI_MAX, win.maker().comm());
    CHECK_MPI(t, MPI_Win_start(win.group({win.next()}), MPI_MODE_NOCHECK, win));
    if (any_is_closed == 0) ring.access();
    CHECK_MPI(t, MPI_Win_complete(win));
    if (flag != 1) CHECK_MPI(t, MPI_Win_wait(win));
    if (any_is_closed != 0) return;
    ring.check("MPI_Win_wait", "returns before the data has arrived");
  }
  exchange_in_ring(t, win, win.rank() == 0);
}

void empty_groups(Context& t, const IntWindow& win) {
  // An empty group that a constructor gives may have another handle.
  const mpi::Group made = win.group({});
  for (MPI_Group empty : {MPI_Group{MPI_GROUP_EMPTY}, made.get()}) {
    if (CHECK_MPI(t, MPI_Win_start(empty, 0, win))) CHECK_MPI(t, MPI_Win_complete(win));
    if (CHECK_MPI(t, MPI_Win_post(empty, 0, win))) CHECK_MPI(t, MPI_Win_wait(win));
    if (CHECK_MPI(t, MPI_Win_post(empty, 0, win))) test_until_done(t, win);
    win.barrier();
    exchange_in_ring(t, win, false);
  }
}

}  // namespace

harness::Cases active_cases() {
  constexpr const char* kFence = "One-Sided Communications: Fence";
  constexpr const char* kGeneral =
      "One-Sided Communications: General Active Target Synchronization";
  return {
      {.id = "rma.fence.late_rank",
       .claim = "No access reaches a rank before its fence, and the next fence waits for all.",
       .source = kFence,
       .run = on_each_window("MPI_Win_fence", 2, fence_waits)},
      {.id = "rma.fence.in_a_row",
       .claim = "One fence ends an epoch and starts the next, which may be empty.",
       .source = kFence,
       .run = on_each_window("MPI_Win_fence", 2, fences_in_a_row)},
      {.id = "rma.fence.then_others",
       .claim = "A fence that no communication follows leaves the window free for other epochs.",
       .source = kFence,
       .run = on_each_window("MPI_Win_fence", 2, other_epochs_after_fence)},
      {.id = "rma.post.late_rank",
       .claim = "No access reaches a rank before it posts, and its wait lasts until the last one.",
       .source = kGeneral,
       .run = on_each_window("MPI_Win_start", 2, start_waits_for_post)},
      {.id = "rma.post.several_origins",
       .claim = "MPI_Win_wait waits for every origin of its group, even one that moves no data.",
       .source = kGeneral,
       .run = on_each_window("MPI_Win_wait", kMostPeers, wait_is_for_all_origins)},
      {.id = "rma.post.several_targets",
       .claim = "A post for a later access epoch does not open an earlier one.",
       .source = kGeneral,
       .needs = {.ranks = 3},
       .run = on_each_window("MPI_Win_start", 1, post_matches_its_own_start)},
      {.id = "rma.post.test",
       .claim = "MPI_Win_test is false until the origins have completed, and then ends the epoch.",
       .source = kGeneral,
       .run = on_each_window("MPI_Win_test", 2, test_tells_the_end)},
      {.id = "rma.post.nocheck",
       .claim = "Epochs with MPI_MODE_NOCHECK may follow others, and still wait for their origins.",
       .source = "One-Sided Communications: Assertions",
       .run = on_each_window("MPI_Win_post", 2, nocheck_among_other_epochs)},
      {.id = "rma.post.empty_group",
       .claim = "An access or exposure epoch may have an empty group.",
       .source = kGeneral,
       .run = on_each_window("MPI_Win_start", 2, empty_groups)},
  };
}

}  // namespace commtest::suites::rma
