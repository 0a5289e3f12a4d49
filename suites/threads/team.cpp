#include "suites/threads/team.hpp"

#include <atomic>
#include <barrier>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "core/mpi/yield_timer.hpp"
#include "core/support/clock.hpp"
#include "suites/kit/subcontext.hpp"

namespace commtest::suites::threads {

struct Team {
  // Relaxed, so that the bookkeeping orders none of the library's accesses.
  struct alignas(64) Position {
    std::atomic<const char*> call = nullptr;  // null while it waits for other threads
    std::atomic<long long> calls = 0;
  };

  Team(int threads, int its_effort)
      : barrier(threads), positions(threads), effort(its_effort), running(threads) {}

  std::barrier<> barrier;
  std::vector<Position> positions;
  int effort;
  double started = monotonic_seconds();
  std::atomic<long long> ticks = 0;
  std::atomic<int> overlaps = 0;

  std::mutex mutex;  // for the rest
  std::condition_variable ended;
  int running;
  std::int64_t checks = 0;
  std::vector<std::pair<int, harness::Problem>> problems;  // with the finder's index
};

namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;
constexpr std::chrono::milliseconds kUntilStuck{100};

void live_as_thread(const Context& owner, Team& team, int index, const ThreadBody& body) {
  std::optional<mpi::YieldTimer> yielding;
  if (mpi::YieldTimer::is_in_use()) yielding.emplace();
  Team::Position& position = team.positions[index];
  const kit::SubcontextListener listener = {.entering =
                                                [&](const char* call) {
                                                  position.call.store(call, kRelaxed);
                                                  position.calls.fetch_add(1, kRelaxed);
                                                },
                                            .found =
                                                [&](const harness::Problem& problem) {
                                                  const std::lock_guard lock(team.mutex);
                                                  team.problems.emplace_back(index, problem);
                                                }};
  const harness::Outcome outcome = kit::run_in_subcontext(
      owner.rank(), owner.size(), owner.settings(), listener, [&](Context& t) {
        Thread thread(team, index);
        thread.meet();
        body(t, thread);
      });
  position.call.store(nullptr, kRelaxed);
  team.barrier.arrive_and_drop();
  const std::lock_guard lock(team.mutex);
  team.checks += outcome.checks;
  if (--team.running == 0) team.ended.notify_one();
}

// The call of a thread that has entered none since `seen` was last updated, or null.
const char* stuck_call(const Team& team, std::vector<long long>& seen) {
  const char* stuck = nullptr;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const long long calls = team.positions[i].calls.load(kRelaxed);
    if (std::exchange(seen[i], calls) == calls && stuck == nullptr)
      stuck = team.positions[i].call.load(kRelaxed);
  }
  return stuck;
}

}  // namespace

void Thread::meet() {
  team_.positions[index_].call.store(nullptr, kRelaxed);
  team_.barrier.arrive_and_wait();
}

bool Thread::keeps_racing() {
  constexpr int kFewestRounds = 4;
  constexpr int kEnoughOverlaps = 1500;
  constexpr double kMostSeconds = 0.025;
  const long long tick = team_.ticks.fetch_add(1, kRelaxed);
  if (std::exchange(last_tick_, tick) + 1 < tick && rounds_ > 0)
    team_.overlaps.fetch_add(1, kRelaxed);
  return ++rounds_ <= kFewestRounds ||
         (team_.overlaps.load(kRelaxed) < kEnoughOverlaps * team_.effort &&
          monotonic_seconds() < team_.started + kMostSeconds * team_.effort);
}

void run_threads(Context& t, const char* call, const ThreadBody& body, int threads) {
  t.entering(call);
  Team team(threads, rounds(t, 1));
  std::vector<std::thread> all;
  for (int index = 0; index < threads; ++index)
    all.emplace_back([&, index] { live_as_thread(t, team, index, body); });

  std::vector<long long> seen(threads, -1);
  for (bool is_over = false; !is_over;) {
    std::unique_lock lock(team.mutex);
    is_over = team.ended.wait_for(lock, kUntilStuck, [&] { return team.running == 0; });
    for (const auto& [index, problem] : std::exchange(team.problems, {})) {
      const auto scope = t.scope(fmt::format("in thread {}", index));
      kit::adopt(t, problem);
    }
    const char* const stuck = stuck_call(team, seen);
    t.entering(stuck != nullptr ? stuck : call);
  }
  for (std::thread& thread : all) thread.join();
  t.passed(team.checks);
}

void race(Context& t, const char* function, const std::function<void(Context&, int, int)>& round) {
  t.trial({function}, [&] {
    if (t.rank() != 0) return;
    run_threads(t, function, [&](Context& t, Thread& thread) {
      for (int number = 0; thread.keeps_racing(); ++number) round(t, thread.index(), number);
    });
  });
}

std::vector<mpi::Comm> comm_for_each_thread(Context& t) {
  std::vector<mpi::Comm> comms;
  for (int i = 0; i < kThreads; ++i) comms.push_back(mpi::duplicate(t, MPI_COMM_WORLD));
  return comms;
}

int rounds(const Context& t, int usual) { return t.settings().thorough ? 25 * usual : usual; }

void pass_round(Context& t, MPI_Comm comm, int count, int thread, int round) {
  const int rank = mpi::rank_in(comm);
  const int size = mpi::size_of(comm);
  const int from = (rank + size - 1) % size;
  const std::vector<int> out = kit::numbered(count, serial_of(rank, thread, round));
  std::vector<int> in = kit::unwritten(count);
  if (CHECK_MPI(t, MPI_Sendrecv(out.data(), count, MPI_INT, (rank + 1) % size, 0, in.data(), count,
                                MPI_INT, from, 0, comm, MPI_STATUS_IGNORE)))
    kit::check_numbered(t, "MPI_Sendrecv", in, serial_of(from, thread, round));
}

void sum_ranks(Context& t, MPI_Comm comm, int salt) {
  const long long size = mpi::size_of(comm);
  const long long mine = mpi::rank_in(comm) + salt;
  long long sum = -1;
  if (CHECK_MPI(t, MPI_Allreduce(&mine, &sum, 1, MPI_LONG_LONG, MPI_SUM, comm)))
    t.equal("the sum of MPI_Allreduce", sum, size * (size - 1) / 2 + size * salt);
}

}  // namespace commtest::suites::threads
