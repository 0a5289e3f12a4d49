// Collective calls and constructors, each thread on a communicator of its own.

#include <chrono>
#include <thread>

#include "suites/threads/team.hpp"
#include "suites/threads/topics.hpp"

namespace commtest::suites::threads {
namespace {

// So that no two neighbouring ranks see their threads arrive in the same order.
void stagger(const Context& t, const Thread& thread) {
  std::this_thread::sleep_for(
      std::chrono::microseconds(100 * ((thread.index() + t.rank()) % kThreads)));
}

// One thread's call in one round.
struct Round {
  MPI_Comm comm;
  int thread;
  int number;

  int count() const { return (number + thread / 2) % 2 == 0 ? kEager : kRendezvous / 4; }
  int root(const Context& t) const { return (thread + number) % t.size(); }
  int serial(int rank) const { return serial_of(rank, thread, number); }
  std::vector<int> data(int rank) const { return kit::numbered(count(), serial(rank)); }
};

// The reductions take the exclusive or, in which every operand shows.
void check_xor(Context& t, const std::vector<int>& result, Round round, int ranks) {
  std::vector<int> expected(round.count());
  for (int rank = 0; rank < ranks; ++rank) {
    const std::vector<int> operand = round.data(rank);
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] ^= operand[i];
  }
  t.check(result == expected, "the result",
          {ProblemKind::wrong_value, "is not that of this thread's operands"});
}

void xor_ints(void* in, void* inout, int* count, MPI_Datatype* /*type*/) {
  for (int i = 0; i < *count; ++i) static_cast<int*>(inout)[i] ^= static_cast<int*>(in)[i];
}

constexpr std::pair<const char*, void (*)(Context&, Round)> kCollectives[] = {
    {"MPI_Barrier", [](Context& t, Round round) { CHECK_MPI(t, MPI_Barrier(round.comm)); }},
    {"MPI_Bcast",
     [](Context& t, Round round) {
       std::vector<int> data = round.data(t.rank());
       CHECK_MPI(t, MPI_Bcast(data.data(), round.count(), MPI_INT, round.root(t), round.comm));
       kit::check_numbered(t, "MPI_Bcast", data, round.serial(round.root(t)));
     }},
    {"MPI_Allgather",
     [](Context& t, Round round) {
       const std::vector<int> out = kit::numbered(kEager, round.serial(t.rank()));
       std::vector<int> in = kit::unwritten(kEager * t.size());
       CHECK_MPI(
           t, MPI_Allgather(out.data(), kEager, MPI_INT, in.data(), kEager, MPI_INT, round.comm));
       for (int rank = 0; rank < t.size(); ++rank)
         kit::check_numbered(t, "MPI_Allgather", {&in[rank * kEager], kEager}, round.serial(rank));
     }},
    {"MPI_Alltoall",
     [](Context& t, Round round) {
       std::vector<int> out;
       std::vector<int> expected;
       for (int rank = 0; rank < t.size(); ++rank) {
         out.push_back(round.serial(t.rank()) + rank);
         expected.push_back(round.serial(rank) + t.rank());
       }
       std::vector<int> in = kit::unwritten(t.size());
       CHECK_MPI(t, MPI_Alltoall(out.data(), 1, MPI_INT, in.data(), 1, MPI_INT, round.comm));
       t.check(in == expected, "MPI_Alltoall", {ProblemKind::wrong_value, "gives wrong data"});
     }},
    {"MPI_Allreduce",
     [](Context& t, Round round) {
       const std::vector<int> operand = round.data(t.rank());
       for (const bool is_in_place : {false, true}) {
         std::vector<int> data = is_in_place ? operand : kit::unwritten(round.count());
         const void* const sent = is_in_place ? MPI_IN_PLACE : operand.data();
         CHECK_MPI(t,
                   MPI_Allreduce(sent, data.data(), round.count(), MPI_INT, MPI_BXOR, round.comm));
         check_xor(t, data, round, t.size());
       }
     }},
    {"MPI_Reduce",
     [](Context& t, Round round) {
       mpi::Op op;
       SETUP_MPI(t, MPI_Op_create(xor_ints, 1, op.address()));
       const std::vector<int> out = round.data(t.rank());
       std::vector<int> in = kit::unwritten(round.count());
       CHECK_MPI(t, MPI_Reduce(out.data(), in.data(), round.count(), MPI_INT, op, round.root(t),
                               round.comm));
       if (t.rank() == round.root(t)) check_xor(t, in, round, t.size());
     }},
    {"MPI_Scan",
     [](Context& t, Round round) {
       const std::vector<int> out = round.data(t.rank());
       std::vector<int> in = kit::unwritten(round.count());
       CHECK_MPI(t, MPI_Scan(out.data(), in.data(), round.count(), MPI_INT, MPI_BXOR, round.comm));
       check_xor(t, in, round, t.rank() + 1);
     }},
    {"MPI_Iallreduce", [](Context& t, Round round) {
       const std::vector<int> out = round.data(t.rank());
       std::vector<int> in = kit::unwritten(round.count());
       MPI_Request request = MPI_REQUEST_NULL;
       CHECK_MPI(t, MPI_Iallreduce(out.data(), in.data(), round.count(), MPI_INT, MPI_BXOR,
                                   round.comm, &request));
       CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
       check_xor(t, in, round, t.size());
     }}};

void same_collective(Context& t) {
  const std::vector<mpi::Comm> comms = comm_for_each_thread(t);
  for (const auto& row : kCollectives) {
    t.trial({row.first}, [&] {
      run_threads(t, row.first, [&](Context& t, Thread& thread) {
        stagger(t, thread);
        for (int number = 0; number < rounds(t, 3); ++number)
          row.second(t, {comms[thread.index()], thread.index(), number});
      });
    });
  }
}

void different_collectives(Context& t) {
  constexpr int kKinds = std::size(kCollectives);
  const std::vector<mpi::Comm> comms = comm_for_each_thread(t);
  run_threads(t, "", [&](Context& t, Thread& thread) {
    stagger(t, thread);
    for (int number = 0; number < rounds(t, kKinds); ++number) {
      kCollectives[(number + 2 * thread.index()) % kKinds].second(
          t, {comms[thread.index()], thread.index(), number});
    }
  });
}

struct Parents {
  MPI_Comm own;
  MPI_Comm shared;  // by all threads
  MPI_Group group;  // of both
  int thread;
};

// Each makes a communicator of all ranks.
constexpr std::pair<const char*, void (*)(Context&, Parents, MPI_Comm*)> kConstructors[] = {
    {"MPI_Comm_dup", [](Context& t, Parents parents,
                        MPI_Comm* made) { CHECK_MPI(t, MPI_Comm_dup(parents.own, made)); }},
    {"MPI_Comm_idup",
     [](Context& t, Parents parents, MPI_Comm* made) {
       MPI_Request request = MPI_REQUEST_NULL;
       CHECK_MPI(t, MPI_Comm_idup(parents.own, made, &request));
       CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
     }},
    {"MPI_Comm_split",
     [](Context& t, Parents parents, MPI_Comm* made) {
       const int key = parents.thread * t.size() + t.rank();
       CHECK_MPI(t, MPI_Comm_split(parents.own, parents.thread, key, made));
     }},
    {"MPI_Comm_create",
     [](Context& t, Parents parents, MPI_Comm* made) {
       CHECK_MPI(t, MPI_Comm_create(parents.own, parents.group, made));
     }},
    // Its tag is there to let threads share the parent.
    {"MPI_Comm_create_group",
     [](Context& t, Parents parents, MPI_Comm* made) {
       CHECK_MPI(t, MPI_Comm_create_group(parents.shared, parents.group, parents.thread, made));
     }},
    {"MPI_Cart_create",
     [](Context& t, Parents parents, MPI_Comm* made) {
       const int size = t.size();
       const int is_periodic = 1;
       CHECK_MPI(t, MPI_Cart_create(parents.own, 1, &size, &is_periodic, 0, made));
     }},
    {"MPI_Intercomm_create", [](Context& t, Parents parents, MPI_Comm* made) {
       const int middle = t.size() / 2;
       const int is_high = t.rank() >= middle ? 1 : 0;
       const mpi::Comm half = mpi::split(t, parents.own, is_high, t.rank());
       mpi::Comm inter;
       if (CHECK_MPI(t, MPI_Intercomm_create(half, 0, parents.shared, is_high != 0 ? 0 : middle,
                                             parents.thread, inter.address())))
         CHECK_MPI(t, MPI_Intercomm_merge(inter, is_high, made));
     }}};

// Two new communicators that share a context would mix up messages, which all have one tag.
void construct_at_once(Context& t) {
  const std::vector<mpi::Comm> comms = comm_for_each_thread(t);
  const mpi::Comm shared = mpi::duplicate(t, MPI_COMM_WORLD);
  mpi::Group group;
  SETUP_MPI(t, MPI_Comm_group(shared, group.address()));
  for (const auto& row : kConstructors) {
    if (t.size() == 1 && row.first == std::string_view("MPI_Intercomm_create")) continue;
    t.trial({row.first}, [&] {
      run_threads(t, row.first, [&](Context& t, Thread& thread) {
        const int index = thread.index();
        stagger(t, thread);
        std::vector<mpi::Comm> made(rounds(t, 2));
        for (mpi::Comm& comm : made)
          row.second(t, {comms[index], shared, group, index}, comm.address());
        thread.meet();
        stagger(t, thread);
        for (int number = 0; mpi::Comm& comm : made) {
          if (!t.check(!comm.is_null(), row.first,
                       {ProblemKind::wrong_handle, "gives MPI_COMM_NULL"}))
            continue;
          t.equal("the rank in the new communicator", mpi::rank_in(comm), t.rank());
          pass_round(t, comm, kEager, index, number++);
          CHECK_MPI(t, MPI_Comm_free(comm.address()));
        }
      });
    });
  }
}

}  // namespace

harness::Cases collective_cases() {
  return {
      {.id = "threads.collectives.same",
       .claim = "Threads make one collective call at once, each on its own communicator.",
       .source = source::kClarifications,
       .run = same_collective},
      {.id = "threads.collectives.different",
       .claim = "Threads make different collective calls at once, each on its own communicator.",
       .source = source::kClarifications,
       .run = different_collectives},
      {.id = "threads.collectives.constructors",
       .claim = "Communicators that threads make at once keep their messages apart.",
       .source = source::kClarifications,
       .run = construct_at_once}};
}

}  // namespace commtest::suites::threads
