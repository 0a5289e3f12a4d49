// One-sided calls from several threads.

#include <algorithm>
#include <array>
#include <cstring>

#include "suites/kit/window_maker.hpp"
#include "suites/threads/team.hpp"
#include "suites/threads/topics.hpp"

namespace commtest::suites::threads {
namespace {

constexpr int kSlot = 256;  // ints of a window for each thread
constexpr kit::WindowExtent kExtent = {.bytes = kThreads * kSlot * sizeof(int),
                                       .disp_unit = sizeof(int)};

// Collective over the world. Those of these flavours that the library makes in this job.
std::vector<kit::Flavour> available(Context& t, std::vector<kit::Flavour> flavours) {
  std::erase_if(flavours, [&](kit::Flavour flavour) {
    return kit::WindowMaker(t, flavour, MPI_COMM_WORLD).refusal() != MPI_SUCCESS;
  });
  if (flavours.empty())
    t.unsupported("the library makes no such window in a job with MPI_THREAD_MULTIPLE");
  return flavours;
}

// Collective over the world: a trial for each flavour, with a window of zeros.
void with_windows(Context& t, const char* function, const std::function<void(MPI_Win)>& body) {
  for (const kit::Flavour flavour : available(t, {kit::Flavour::create, kit::Flavour::allocate})) {
    t.trial({function, {{"flavour", short_name(flavour)}}}, [&] {
      kit::WindowMaker maker(t, flavour, MPI_COMM_WORLD);
      const kit::Window window = maker.set_up(kExtent);
      SETUP_MPI(t, MPI_Win_lock(MPI_LOCK_EXCLUSIVE, t.rank(), 0, window.win));
      std::memset(window.base, 0, kExtent.bytes);
      SETUP_MPI(t, MPI_Win_unlock(t.rank(), window.win));
      SETUP_MPI(t, MPI_Barrier(MPI_COMM_WORLD));
      body(window.win);
    });
  }
}

// Collective over the world: the threads share one epoch on all ranks.
void in_shared_epoch(Context& t, const char* function, MPI_Win win, const ThreadBody& body) {
  SETUP_MPI(t, MPI_Win_lock_all(0, win));
  run_threads(t, function, body);
  CHECK_SYNC_MPI(t, MPI_Win_unlock_all(win));
  SETUP_MPI(t, MPI_Barrier(MPI_COMM_WORLD));
}

// No other thread of the job uses this one's slot at `target`.
void put_and_get(Context& t, MPI_Win win, int target, int thread, int round) {
  const int serial = serial_of(t.rank(), thread, round);
  const int count = round % 2 == 0 ? kSlot : 1;
  const MPI_Aint slot = thread * kSlot;
  const std::vector<int> out = kit::numbered(count, serial);
  std::vector<int> in = kit::unwritten(count);
  CHECK_MPI(t, MPI_Put(out.data(), count, MPI_INT, target, slot, count, MPI_INT, win));
  CHECK_SYNC_MPI(t, MPI_Win_flush(target, win));
  if (round % 3 == 0) {
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_MPI(t, MPI_Rget(in.data(), count, MPI_INT, target, slot, count, MPI_INT, win, &request));
    CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
  } else {
    CHECK_MPI(t, MPI_Get(in.data(), count, MPI_INT, target, slot, count, MPI_INT, win));
    CHECK_SYNC_MPI(t, MPI_Win_flush_local(target, win));
  }
  kit::check_numbered(t, "what this thread has put", in, serial);
}

void transfers_in_one_epoch(Context& t) {
  with_windows(t, "MPI_Put", [&](MPI_Win win) {
    in_shared_epoch(t, "MPI_Put", win, [&](Context& t, Thread& thread) {
      for (int round = 0; round < rounds(t, 6); ++round)
        put_and_get(t, win, next_rank(t), thread.index(), round);
    });
  });
}

// A process may hold one lock for each target, so there are no more threads than ranks.
void locks_on_different_targets(Context& t) {
  with_windows(t, "MPI_Win_lock", [&](MPI_Win win) {
    const auto body = [&](Context& t, Thread& thread) {
      const int target = (t.rank() + thread.index()) % t.size();
      for (int round = 0; round < rounds(t, 3); ++round) {
        if (!CHECK_MPI(t, MPI_Win_lock(MPI_LOCK_SHARED, target, 0, win))) return;
        put_and_get(t, win, target, thread.index(), round);
        CHECK_MPI(t, MPI_Win_unlock(target, win));
      }
    };
    run_threads(t, "MPI_Win_lock", body, std::min(kThreads, t.size()));
    SETUP_MPI(t, MPI_Barrier(MPI_COMM_WORLD));
  });
}

// The threads of a rank draw tickets from one counter at the next rank, and add to another.
void atomics_in_one_epoch(Context& t) {
  const int draws = rounds(t, 8);
  with_windows(t, "MPI_Fetch_and_op", [&](MPI_Win win) {
    std::array<std::vector<int>, kThreads> tickets;
    in_shared_epoch(t, "MPI_Fetch_and_op", win, [&](Context& t, Thread& thread) {
      const int one = 1;
      std::vector<int>& mine = tickets.at(thread.index()) = kit::unwritten(draws);
      for (int& ticket : mine) {
        CHECK_MPI(t, MPI_Accumulate(&one, 1, MPI_INT, next_rank(t), 1, 1, MPI_INT, MPI_SUM, win));
        CHECK_MPI(t, MPI_Fetch_and_op(&one, &ticket, MPI_INT, next_rank(t), 0, MPI_SUM, win));
        CHECK_SYNC_MPI(t, MPI_Win_flush(next_rank(t), win));
      }
    });
    RankSet drawn;
    for (const std::vector<int>& some : tickets) {
      for (const int ticket : some) drawn.add(std::clamp(ticket, 0, kThreads * draws));
    }
    t.equal("the tickets of MPI_Fetch_and_op", drawn, RankSet::all(kThreads * draws));
    int sum = -1;
    SETUP_MPI(t, MPI_Win_lock(MPI_LOCK_SHARED, t.rank(), 0, win));
    SETUP_MPI(t, MPI_Get(&sum, 1, MPI_INT, t.rank(), 1, 1, MPI_INT, win));
    SETUP_MPI(t, MPI_Win_unlock(t.rank(), win));
    t.equal("the sum of MPI_Accumulate", sum, kThreads * draws);
  });
}

void use_own_window(Context& t, kit::Flavour flavour, MPI_Comm comm, int thread) {
  kit::WindowMaker maker(t, flavour, comm);
  kit::Window window = maker.make(MPI_INFO_NULL, kExtent);
  const int rank = mpi::rank_in(maker.comm());
  const int size = mpi::size_of(maker.comm());
  for (int round = 0; round < rounds(t, 1); ++round) {
    const std::vector<int> out = kit::numbered(kSlot, serial_of(rank, thread, round));
    CHECK_SYNC_MPI(t, MPI_Win_fence(0, window.win));
    CHECK_MPI(
        t, MPI_Put(out.data(), kSlot, MPI_INT, (rank + 1) % size, 0, kSlot, MPI_INT, window.win));
    CHECK_SYNC_MPI(t, MPI_Win_fence(0, window.win));
    kit::check_numbered(t, "the memory of this thread's window",
                        {static_cast<const int*>(window.base), kSlot},
                        serial_of((rank + size - 1) % size, thread, round));
  }
  CHECK_MPI(t, MPI_Win_free(window.win.address()));
}

void window_for_each_thread(Context& t) {
  const std::vector<mpi::Comm> comms = comm_for_each_thread(t);
  for (const kit::Flavour flavour :
       available(t, {kit::Flavour::create, kit::Flavour::allocate, kit::Flavour::shared})) {
    const char* const function = constructor_name(flavour);
    t.trial({function}, [&] {
      run_threads(t, function, [&](Context& t, Thread& thread) {
        use_own_window(t, flavour, comms[thread.index()], thread.index());
      });
    });
  }
}

}  // namespace

harness::Cases window_cases() {
  return {{.id = "threads.windows.transfers",
           .claim = "Threads put, get and flush at once in one epoch.",
           .source = source::kGeneral,
           .run = transfers_in_one_epoch},
          {.id = "threads.windows.atomics",
           .claim = "The accumulates of a process's threads are atomic among themselves.",
           .source = source::kGeneral,
           .run = atomics_in_one_epoch},
          {.id = "threads.windows.locks",
           .claim = "Threads lock different targets of one window at once.",
           .source = source::kGeneral,
           .needs = {.ranks = 2},
           .run = locks_on_different_targets},
          {.id = "threads.windows.own",
           .claim = "Threads make, use and free windows at once, each on its own communicator.",
           .source = source::kClarifications,
           .run = window_for_each_thread}};
}

}  // namespace commtest::suites::threads
