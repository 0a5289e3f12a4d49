// No rank leaves a barrier before all have entered it.

#include <set>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/mpi/optional.hpp"
#include "suites/coll/topics.hpp"
#include "suites/kit/latecomer.hpp"

namespace commtest::suites::coll {
namespace {

using harness::Context;
using kit::Barrier;

using Try = std::function<void(const char* call, const Barrier&)>;

void for_each_latecomer(Context& t, const std::function<void(MPI_Comm, const Try&)>& body) {
  const mpi::Comm news = mpi::duplicate(t, MPI_COMM_WORLD);
  for (const kit::CommShape& shape :
       {kit::shape::world(), kit::shape::blocks_of(3), kit::shape::inter((t.size() + 1) / 2)}) {
    const auto scope = t.on("comm", shape.name);
    with_communicator(t, shape, [&](const kit::Communicator& comm) {
      const RankSet members = comm.members();
      const int size = members.size();
      body(comm.comm, [&](const char* call, const Barrier& barrier) {
        auto trial = t.admit(members, {call, {{"ranks", size}}});
        if (!trial) return;
        trial->enter();
        for (const int index : std::set{0, 1 % size, size / 2, size - 1})
          check_with_latecomer(t, comm, news, members.at(index), call, barrier);
      });
    });
  }
}

void blocking_barrier(Context& t) {
  CHECK_MPI(t, MPI_Barrier(MPI_COMM_SELF));
  for_each_latecomer(t, [&](MPI_Comm comm, const Try& attempt) {
    attempt("MPI_Barrier", [&] { CHECK_MPI(t, MPI_Barrier(comm)); });
  });
}

void nonblocking_barrier(Context& t) {
  int turn = 0;
  for_each_latecomer(t, [&](MPI_Comm comm, const Try& attempt) {
    attempt("MPI_Ibarrier", [&] {
      MPI_Request request = MPI_REQUEST_NULL;
      if (!CHECK_MPI(t, MPI_Ibarrier(comm, &request))) return;
      int done = (++turn + t.rank()) % 2;
      while (done == 0 && CHECK_SYNC_MPI(t, MPI_Test(&request, &done, MPI_STATUS_IGNORE))) continue;
      CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
    });
  });
}

void persistent_barrier(Context& t) {
  for_each_latecomer(t, [&](MPI_Comm comm, const Try& attempt) {
    MPI_Request request = MPI_REQUEST_NULL;
    if (!CHECK_MPI(t, MPI_Barrier_init(comm, MPI_INFO_NULL, &request))) return;
    attempt("MPI_Barrier_init", [&] {
      CHECK_SYNC_MPI(t, MPI_Start(&request));
      CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
    });
    CHECK_MPI(t, MPI_Request_free(&request));
  });
}

}  // namespace

harness::Cases barrier_cases() {
  const harness::Swept both = {{"MPI_Barrier"}, {"MPI_Barrier"}};
  return {
      {.id = "coll.barrier.blocking",
       .claim =
           "MPI_Barrier returns only when all ranks, or all of the other group, have entered it.",
       .source = "Barrier Synchronization",
       .needs = {.ranks = 2},
       .run = blocking_barrier,
       .swept = both},
      {.id = "coll.barrier.nonblocking",
       .claim = "The request of MPI_Ibarrier completes no sooner.",
       .source = "Nonblocking Barrier Synchronization",
       .needs = {.ranks = 2},
       .run = nonblocking_barrier,
       .swept = both},
      {.id = "coll.barrier.persistent",
       .claim = "Each start of a persistent barrier is a barrier of its own.",
       .source = "Persistent Barrier Synchronization",
       .needs = {.ranks = 2, .symbols = {"MPI_Barrier_init"}},
       .run = persistent_barrier,
       .swept = both},
  };
}

}  // namespace commtest::suites::coll
