// Accumulates that meet at one place: from many ranks at once, or from one in a row.

#include <algorithm>
#include <optional>

#include "suites/rma/int_window.hpp"
#include "suites/rma/topics.hpp"

namespace commtest::suites::rma {
namespace {

constexpr int kContendedRounds = 24;
constexpr int kLongAccumulate = 3000;

Ints gathered(Context& t, const IntWindow& win, const Ints& mine) {
  const int count = static_cast<int>(mine.size());
  Ints all(win.rank() == win.last() ? mine.size() * win.size() : 0);
  SETUP_MPI(t, PMPI_Gather(mine.data(), count, MPI_INT, all.data(), count, MPI_INT, win.last(),
                           win.maker().comm()));
  return all;
}

// Adds 1 to `count` ints at the last rank, in one of five ways. Returns what the first of them
// held, if the call fetches.
std::optional<int> add_one(Context& t, const IntWindow& win, int way, int count) {
  const int target = win.last();
  const MPI_Aint start = win.at(target);
  const Ints ones(count, 1);
  Ints fetched(count, kUnset);
  MPI_Request request = MPI_REQUEST_NULL;
  if (way == 0) {
    CHECK_MPI(t, MPI_Accumulate(ones.data(), count, MPI_INT, target, start, count, MPI_INT, MPI_SUM,
                                win));
  } else if (way == 1) {
    CHECK_MPI(t, MPI_Raccumulate(ones.data(), count, MPI_INT, target, start, count, MPI_INT,
                                 MPI_SUM, win, &request));
  } else if (way == 2) {
    CHECK_MPI(t, MPI_Rget_accumulate(ones.data(), count, MPI_INT, fetched.data(), count, MPI_INT,
                                     target, start, count, MPI_INT, MPI_SUM, win, &request));
  } else if (way == 3 || count > 1) {
    CHECK_MPI(t, MPI_Get_accumulate(ones.data(), count, MPI_INT, fetched.data(), count, MPI_INT,
                                    target, start, count, MPI_INT, MPI_SUM, win));
  } else {
    CHECK_MPI(t,
              MPI_Fetch_and_op(ones.data(), fetched.data(), MPI_INT, target, start, MPI_SUM, win));
  }
  if (request != MPI_REQUEST_NULL) {
    CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  } else {
    CHECK_SYNC_MPI(t, MPI_Win_flush_local(target, win));
  }
  return way >= 2 ? std::optional(fetched.front()) : std::nullopt;
}

// A library may use the processor's atomics for one int and a lock for many. The two must agree.
void mixed_calls_add_up(Context& t, const IntWindow& win) {
  constexpr int kWays = 5;
  constexpr int kRounds = 6 * kWays;
  const int target = win.last();
  Ints fetched;
  win.fill(0);
  CHECK_MPI(t, MPI_Win_lock(MPI_LOCK_SHARED, target, 0, win));
  for (int round = 0; round < kRounds; ++round) {
    const int turn = round + win.rank();
    if (const auto before = add_one(t, win, turn % kWays, turn % 2 == 0 ? 1 : kLongAccumulate))
      fetched.push_back(*before);
  }
  CHECK_MPI(t, MPI_Win_unlock(target, win));
  const Ints sums = win.contents();
  Ints all = gathered(t, win, fetched);
  if (win.rank() != target) return;
  Ints expected(kLongAccumulate, kRounds / 2 * win.size());
  expected.front() = kRounds * win.size();
  expect_ints(t, "MPI_Accumulate", sums, expected, "loses updates that ranks make at once");
  std::ranges::sort(all);
  t.check(std::ranges::adjacent_find(all) == all.end(), "MPI_Get_accumulate",
          {ProblemKind::wrong_value, "gives one value to two calls that add to it"});
}

void swaps_lose_nothing(Context& t, const IntWindow& win) {
  const int target = win.last();
  const Ints sent = counting_from(win.rank() * kContendedRounds, kContendedRounds);
  Ints fetched(kContendedRounds);
  CHECK_MPI(t, MPI_Win_lock_all(0, win));
  for (int i = 0; i < kContendedRounds; ++i) {
    CHECK_MPI(t, MPI_Fetch_and_op(&sent[i], &fetched[i], MPI_INT, target, win.at(target),
                                  MPI_REPLACE, win));
  }
  CHECK_MPI(t, MPI_Win_unlock_all(win));
  const int left = win.contents().front();
  Ints all = gathered(t, win, fetched);
  if (win.rank() != target) return;
  all.push_back(left);
  std::ranges::sort(all);
  expect_ints(t, "MPI_Fetch_and_op", all, counting_from(kUnset, static_cast<int>(all.size())),
              "gives one value to two ranks that swap at once");
}

// All ranks try to claim each int. One finds it unset, and the others find that one's rank.
void one_swap_wins(Context& t, const IntWindow& win) {
  const int target = win.last();
  const int rank = win.rank();
  Ints winners(kContendedRounds, kUnset - 1);
  CHECK_MPI(t, MPI_Win_lock_all(0, win));
  for (int i = 0; i < kContendedRounds; ++i) {
    if (i % 4 == 0) win.barrier();
    CHECK_MPI(t, MPI_Compare_and_swap(&rank, &kUnset, &winners[i], MPI_INT, target,
                                      win.at(target, i), win));
    CHECK_MPI(t, MPI_Win_flush(target, win));
  }
  CHECK_MPI(t, MPI_Win_unlock_all(win));
  Ints owners = win.contents();
  SETUP_MPI(t, PMPI_Bcast(owners.data(), kContendedRounds, MPI_INT, target, win.maker().comm()));
  t.check(std::ranges::count(owners, kUnset) == 0, "MPI_Compare_and_swap",
          {ProblemKind::unwritten, "lets no rank win"});
  std::ranges::replace(owners, rank, kUnset);
  expect_ints(t, "MPI_Compare_and_swap", winners, owners, "lets two ranks win one int");
}

// A short call could overtake a long one, which takes another protocol.
void long_and_short_keep_order(Context& t, const IntWindow& win) {
  constexpr int n = kLongAccumulate;
  constexpr int kShort = -5;
  constexpr const char* kWrong = "overtakes an earlier accumulate, or is overtaken";
  const int next = win.next();
  const MPI_Aint start = win.at(next);
  const MPI_Aint end = win.at(next, n - 1);
  const Ints sent = counting_from(1, n);
  Ints before(n);
  Ints after(n);
  int between = 0;
  CHECK_MPI(t, MPI_Win_lock(MPI_LOCK_SHARED, next, 0, win));
  CHECK_MPI(t, MPI_Get_accumulate(sent.data(), n, MPI_INT, before.data(), n, MPI_INT, next, start,
                                  n, MPI_INT, MPI_NO_OP, win));
  CHECK_MPI(t, MPI_Accumulate(sent.data(), n, MPI_INT, next, start, n, MPI_INT, MPI_REPLACE, win));
  CHECK_MPI(t, MPI_Fetch_and_op(&kShort, &between, MPI_INT, next, end, MPI_NO_OP, win));
  CHECK_MPI(t, MPI_Accumulate(&kShort, 1, MPI_INT, next, end, 1, MPI_INT, MPI_REPLACE, win));
  CHECK_MPI(t, MPI_Get_accumulate(sent.data(), n, MPI_INT, after.data(), n, MPI_INT, next, start, n,
                                  MPI_INT, MPI_NO_OP, win));
  CHECK_MPI(t, MPI_Win_unlock(next, win));
  Ints expected = sent;
  expected.back() = kShort;
  expect_ints(t, "MPI_Get_accumulate", before, Ints(n, kUnset), kWrong, ProblemKind::wrong_order);
  expect_int(t, "MPI_Fetch_and_op", between, sent.back(), kWrong, ProblemKind::wrong_order);
  expect_ints(t, "MPI_Get_accumulate", after, expected, kWrong, ProblemKind::wrong_order);
  expect_ints(t, "MPI_Accumulate", win.contents(), expected, kWrong, ProblemKind::wrong_order);
}

// The two differ only in their high halves.
void swap_compares_whole(Context& t, const IntWindow& win) {
  constexpr std::int64_t kPresent = -1;
  constexpr std::int64_t kOther = 0xffffffff;
  constexpr std::int64_t kNew = 7;
  win.fill(-1);
  const int target = win.next();
  std::int64_t found = 0;
  CHECK_MPI(t, MPI_Win_lock(MPI_LOCK_SHARED, target, 0, win));
  CHECK_MPI(t,
            MPI_Compare_and_swap(&kNew, &kOther, &found, MPI_INT64_T, target, win.at(target), win));
  CHECK_MPI(t, MPI_Win_unlock(target, win));
  t.equal("MPI_Compare_and_swap", found, kPresent, "result");
  expect_ints(t, "MPI_Compare_and_swap", win.contents(), {-1, -1},
              "swaps although the values differ");
}

}  // namespace

harness::Cases atomic_cases() {
  constexpr const char* kAtomicity = "One-Sided Communications: Atomicity";
  return {
      {.id = "rma.atomic.mixed_calls",
       .claim = "No sum is lost when all ranks add to one place with long and short calls.",
       .source = kAtomicity,
       .run = on_each_window("MPI_Accumulate", kLongAccumulate, mixed_calls_add_up)},
      {.id = "rma.atomic.swap",
       .claim = "When all ranks swap values into one int, each value comes out exactly once.",
       .source = kAtomicity,
       .run = on_each_window("MPI_Fetch_and_op", 1, swaps_lose_nothing)},
      {.id = "rma.atomic.one_winner",
       .claim = "Of the ranks that compare and swap one int at once, exactly one succeeds.",
       .source = kAtomicity,
       .run = on_each_window("MPI_Compare_and_swap", kContendedRounds, one_swap_wins)},
      {.id = "rma.atomic.wide_compare",
       .claim = "Under a lock, MPI_Compare_and_swap compares all 64 bits.",
       .source = kAtomicity,
       .run = on_each_window("MPI_Compare_and_swap", 2, swap_compares_whole)},
      {.id = "rma.atomic.order",
       .claim = "Long and short accumulates from one origin read and write in the order of issue.",
       .source = "One-Sided Communications: Ordering",
       .run = on_each_window("MPI_Get_accumulate", kLongAccumulate, long_and_short_keep_order)},
  };
}

}  // namespace commtest::suites::rma
