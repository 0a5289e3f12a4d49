// The four levels, and what each adds to the one below.

#include <array>
#include <thread>

#include "core/mpi/optional.hpp"
#include "core/mpi/start.hpp"
#include "suites/threads/team.hpp"
#include "suites/threads/topics.hpp"

namespace commtest::suites::threads {
namespace {

using harness::Start;

// An old header has no MPI_Session; a handle of any library fits a pointer.
COMMTEST_OPTIONAL(MPI_Session_init, int(MPI_Info, MPI_Errhandler, void**));
COMMTEST_OPTIONAL(MPI_Session_finalize, int(void**));

constexpr std::array kStarts = {Start::single, Start::funneled, Start::serialized, Start::multiple};

std::string name_of_level(int level) {
  for (const Start start : kStarts) {
    if (mpi::thread_level(start) == level) return level_name(start);
  }
  return std::to_string(level);
}

// What MPI_Init_thread returned.
Start provided_level() {
  Start provided = Start::single;
  for (const Start start : kStarts) {
    if (mpi::has_started_at(start)) provided = start;
  }
  return provided;
}

bool check_level(Context& t) {
  int level = -1;
  if (!CHECK_MPI(t, MPI_Query_thread(&level))) return false;
  return t.check(level == mpi::thread_level(provided_level()), "MPI_Query_thread",
                 harness::mismatch(ProblemKind::wrong_value, level_name(provided_level()),
                                   name_of_level(level)));
}

void check_is_main(Context& t, bool is_main) {
  int flag = is_main ? 0 : 1;
  if (CHECK_MPI(t, MPI_Is_thread_main(&flag)))
    t.equal("the flag of MPI_Is_thread_main", flag != 0, is_main);
}

// Any thread may make these calls at any time, whatever the level.
void ask_from_other_thread(Context& t, Thread& thread) {
  while (thread.keeps_racing()) {
    check_level(t);
    check_is_main(t, false);
    int flag = 0;
    if (CHECK_MPI(t, MPI_Initialized(&flag)))
      t.equal("the flag of MPI_Initialized", flag != 0, true);
    if (CHECK_MPI(t, MPI_Finalized(&flag))) t.equal("the flag of MPI_Finalized", flag != 0, false);
  }
}

void level_is_reported(Context& t, Start asked) {
  t.note("provided", level_name(provided_level()));
  check_level(t);
  check_is_main(t, true);
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  for (const int count : {kEager, kRendezvous}) pass_round(t, comm, count, 0, 0);
  sum_ranks(t, comm, 1);
  if (asked != Start::single) run_threads(t, "MPI_Query_thread", ask_from_other_thread, 2);
  check_level(t);
  check_is_main(t, true);
}

// Libraries watch the allocator, to know which pages a network card may still use.
void funneled_beside_workers(Context& t) {
  constexpr int kMappedCount = 1 << 16;
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  const auto prepare = [rank = t.rank()](int round) {
    return kit::numbered(kMappedCount, serial_of(rank, 0, round));
  };
  std::vector<int> out = prepare(0);
  std::vector<int> sent;
  for (int round = 0; round < rounds(t, 4); ++round) {
    std::vector<int> next;
    std::vector<int> in = kit::unwritten(kMappedCount);
    {
      const std::jthread producer([&] { next = prepare(round + 1); });
      const std::jthread consumer([&] { sent = std::vector<int>(); });
      CHECK_MPI(t,
                MPI_Sendrecv(out.data(), kMappedCount, MPI_INT, next_rank(t), 0, in.data(),
                             kMappedCount, MPI_INT, previous_rank(t), 0, comm, MPI_STATUS_IGNORE));
    }
    kit::check_numbered(t, "MPI_Sendrecv", in, serial_of(previous_rank(t), 0, round));
    sent = std::exchange(out, std::move(next));
  }
}

// Each step is made by a new thread, and the one before it has ended.
void hand_over(Context& t, int count) {
  const auto step = [&](const char* call, const std::function<void(Context&)>& body) {
    run_threads(t, call, [&](Context& own, Thread& /*thread*/) { body(own); }, 1);
  };
  mpi::Comm comm;
  mpi::Datatype type;
  const std::vector<int> out = kit::numbered(count, t.rank());
  std::vector<int> in = kit::unwritten(count);
  std::vector<int> from_root = t.rank() == 0 ? out : in;
  std::array<MPI_Request, 3> requests = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  step("MPI_Comm_dup", [&](Context& t) {
    CHECK_MPI(t, MPI_Comm_dup(MPI_COMM_WORLD, comm.address()));
    CHECK_MPI(t, MPI_Type_contiguous(count, MPI_INT, type.address()));
    CHECK_MPI(t, MPI_Type_commit(type.address()));
    CHECK_MPI(t, MPI_Irecv(in.data(), 1, type, previous_rank(t), 0, comm, &requests[0]));
  });
  step("MPI_Isend", [&](Context& t) {
    CHECK_MPI(t, MPI_Isend(out.data(), 1, type, next_rank(t), 0, comm, &requests[1]));
    CHECK_MPI(t, MPI_Ibcast(from_root.data(), count, MPI_INT, 0, comm, &requests[2]));
  });
  step("MPI_Waitall", [&](Context& t) {
    CHECK_MPI(t, MPI_Waitall(3, requests.data(), MPI_STATUSES_IGNORE));
    kit::check_numbered(t, "MPI_Irecv", in, previous_rank(t));
    kit::check_numbered(t, "MPI_Ibcast", from_root, 0);
    CHECK_MPI(t, MPI_Type_free(type.address()));
    CHECK_MPI(t, MPI_Comm_free(comm.address()));
  });
}

void handles_outlive_threads(Context& t) {
  for (const int count : {kEager, kRendezvous})
    t.trial({"MPI_Isend", {{"count", count}}}, [&] { hand_over(t, count); });
}

// The order of turns differs from rank to rank, so a collective call meets those of other threads.
void serialized_turns(Context& t) {
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  run_threads(t, "MPI_Sendrecv", [&](Context& t, Thread& thread) {
    for (int turn = 0; turn < rounds(t, 2 * kThreads); ++turn) {
      if ((turn + t.rank()) % kThreads == thread.index()) {
        pass_round(t, comm, turn % 3 == 0 ? kRendezvous : kEager, 0, turn);
        sum_ranks(t, comm, turn);
      }
      thread.meet();
    }
  });
}

// `begin` and `end` are of an interface that has a level of its own.
void level_outlasts(Context& t, const char* function, const std::function<bool(Context&)>& begin,
                    const std::function<void(Context&)>& end) {
  t.trial({function}, [&] {
    // What an earlier case has changed is not this interface's doing.
    int before = -1;
    SETUP_MPI(t, MPI_Query_thread(&before));
    const auto check_unchanged = [&] {
      int level = -1;
      CHECK_MPI(t, MPI_Query_thread(&level));
      t.check(
          level == before, "MPI_Query_thread",
          harness::mismatch(ProblemKind::wrong_value, name_of_level(before), name_of_level(level)));
      check_is_main(t, true);
    };
    if (!begin(t)) return;
    check_unchanged();
    end(t);
    check_unchanged();
  });
}

void level_outlasts_tools(Context& t) {
  const auto begin = [](Context& t) {
    int provided = -1;
    t.entering("MPI_T_init_thread");
    return t.equal("the code of MPI_T_init_thread", MPI_T_init_thread(MPI_THREAD_SINGLE, &provided),
                   MPI_SUCCESS);
  };
  level_outlasts(t, "MPI_T_init_thread", begin, [](Context& t) {
    t.entering("MPI_T_finalize");
    t.equal("the code of MPI_T_finalize", MPI_T_finalize(), MPI_SUCCESS);
  });
}

void level_outlasts_session(Context& t) {
  mpi::Info info;
  SETUP_MPI(t, MPI_Info_create(info.address()));
  SETUP_MPI(t, MPI_Info_set(info, "thread_level", "MPI_THREAD_SINGLE"));
  void* session = nullptr;
  level_outlasts(
      t, "MPI_Session_init",
      [&](Context& t) { return CHECK_MPI(t, MPI_Session_init(info, MPI_ERRORS_RETURN, &session)); },
      [&](Context& t) { CHECK_MPI(t, MPI_Session_finalize(&session)); });
}

}  // namespace

harness::Cases level_cases() {
  harness::Cases all;
  constexpr std::array kNames = {"single", "funneled", "serialized", "multiple"};
  for (std::size_t i = 0; i < kStarts.size(); ++i) {
    const Start start = kStarts.at(i);
    all.push_back({.id = fmt::format("threads.level.{}", kNames.at(i)),
                   .claim = fmt::format("A job that asks for {} communicates, MPI_Query_thread "
                                        "gives the level that it got, and only the thread that "
                                        "started MPI is the main one.",
                                        level_name(start)),
                   .source = source::kLevels,
                   .needs = {.start = start},
                   .run = [start](Context& t) { level_is_reported(t, start); }});
  }
  append(all,
         {{.id = "threads.funneled.workers",
           .claim = "The main thread communicates while others allocate, fill and free buffers.",
           .source = source::kLevels,
           .needs = {.start = Start::funneled},
           .run = funneled_beside_workers},
          {.id = "threads.serialized.turns",
           .claim = "Threads may take turns on one communicator, in another order on each rank.",
           .source = source::kLevels,
           .needs = {.start = Start::serialized},
           .run = serialized_turns},
          {.id = "threads.serialized.hand-over",
           .claim = "Handles and pending requests outlive the thread that made them.",
           .source = source::kLevels,
           .needs = {.start = Start::serialized},
           .run = handles_outlive_threads},
          {.id = "threads.multiple.hand-over",
           .claim = "Handles and pending requests outlive the thread that made them.",
           .source = source::kGeneral,
           .needs = {.start = Start::multiple},
           .run = handles_outlive_threads}});
  return all;
}

harness::Cases lasting_level_cases() {
  return {{.id = "threads.level.beside-session",
           .claim = "A session with a lower level leaves that of MPI_Init_thread as it is.",
           .source = source::kLevels,
           .needs = {.symbols = {"MPI_Session_init"}},
           .run = level_outlasts_session},
          {.id = "threads.level.beside-tools",
           .claim = "A lower level for the tool interface leaves that of MPI_Init_thread as it is.",
           .source = source::kLevels,
           .run = level_outlasts_tools}};
}

}  // namespace commtest::suites::threads
