// Counts that each fit an int while their sum does not. A datatype without data makes them cheap.

#include <array>
#include <functional>
#include <vector>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/coll/topics.hpp"

namespace commtest::suites::coll {
namespace {

void with_vast_counts(harness::Context& t) {
  constexpr int kCount = (1 << 30) + 1;
  constexpr int kUntouched = 0x5a5a5a5a;
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  mpi::Datatype empty;
  SETUP_MPI(t, MPI_Type_contiguous(0, MPI_INT, empty.address()));
  SETUP_MPI(t, MPI_Type_commit(empty.address()));
  const std::vector<int> counts(t.size(), kCount);
  const std::vector<int> zeros(t.size());
  const std::vector<MPI_Datatype> types(t.size(), empty);
  const int* const n = counts.data();
  const int* const at = zeros.data();
  const MPI_Datatype* const w = types.data();
  const int root = t.size() - 1;
  const int in = t.rank();
  int out = kUntouched;
  MPI_Request request = MPI_REQUEST_NULL;

  const auto attempt = [&](const char* call, const std::function<int()>& make) {
    t.trial({call, {{"count", kCount}}}, [&] {
      out = kUntouched;
      request = MPI_REQUEST_NULL;
      t.entering(call);
      if (mpi::check_class(t, call, make(), MPI_SUCCESS))
        CHECK_SYNC_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
      t.check(out == kUntouched, call, {ProblemKind::stray_write, "writes where there is no data"});
    });
  };
// Each collective in its blocking and its nonblocking form.
#define BOTH_FORMS(blocking, nonblocking, ...)                     \
  attempt(#blocking, [&] { return blocking(__VA_ARGS__, comm); }); \
  attempt(#nonblocking, [&] { return nonblocking(__VA_ARGS__, comm, &request); })
  BOTH_FORMS(MPI_Gatherv, MPI_Igatherv, &in, kCount, empty, &out, n, at, empty, root);
  BOTH_FORMS(MPI_Scatterv, MPI_Iscatterv, &in, n, at, empty, &out, kCount, empty, root);
  BOTH_FORMS(MPI_Allgatherv, MPI_Iallgatherv, &in, kCount, empty, &out, n, at, empty);
  BOTH_FORMS(MPI_Alltoallv, MPI_Ialltoallv, &in, n, at, empty, &out, n, at, empty);
  BOTH_FORMS(MPI_Alltoallw, MPI_Ialltoallw, &in, n, at, w, &out, n, at, w);
#undef BOTH_FORMS
}

}  // namespace

harness::Cases count_cases() {
  return {{.id = "coll.all.vast_counts",
           .claim = "Counts may add up to more than an int holds, here of a datatype without data.",
           .source = "Collective Communication, Introduction and Overview",
           .needs = {.ranks = 2},
           .run = with_vast_counts}};
}

}  // namespace commtest::suites::coll
