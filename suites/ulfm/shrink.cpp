// Shrinking while nobody has died.
#include "suites/ulfm/handler.hpp"
#include "suites/ulfm/judge.hpp"

namespace commtest::suites::ulfm {
namespace {

constexpr int kRepeats = 100;

void keeps_everybody(Context& t, const Communicator& team) {
  check_shrink(t, team);
  const auto scope = t.on("comm", "the old communicator");
  check_usable(t, team);
}

void mends_revoked(Context& t, const Communicator& team) {
  revoke_everywhere(t, team);
  check_shrink(t, team);
  check_revoked(t, team.comm, true);
}

void without_blocking(Context& t, const Communicator& team) {
  for (const bool revoked : {false, true}) {
    const auto scope = t.scope(revoked ? "after a revocation" : "before any revocation");
    if (revoked) revoke_everywhere(t, team);
    mpi::Comm shrunk;
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_MPI(t, MPIX_Comm_ishrink(team.comm, shrunk.address(), &request));
    CHECK_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
    check_shrunk(t, team, std::move(shrunk));
  }
}

void repeats(Context& t) {
  Communicator team = new_world(t);
  for (int round = 0; round < kRepeats; ++round) {
    const auto scope = t.scope(fmt::format("round {}", round));
    meet(t);
    if (t.rank() == round % t.size()) CHECK_MPI(t, MPIX_Comm_revoke(team.comm));
    mpi::Comm shrunk;
    if (!CHECK_MPI(t, MPIX_Comm_shrink(team.comm, shrunk.address()))) return;
    t.equal("the world ranks in the group", local_ranks(t, shrunk), team.local);
    check_revoked(t, shrunk, false);
    CHECK_MPI(t, MPI_Comm_free(&team.comm));
    team.comm = shrunk.release();
  }
  check_usable(t, team);
}

// This and the next follow from shrinking being "semantically equivalent" to MPI_Comm_split.
void inherits_handler(Context& t) {
  const Communicator team = new_world(t);
  const RevokingHandler handler(t, team.comm);
  const Communicator shrunk = check_shrink(t, team);
  meet(t);
  t.only_warn();
  CHECK_MPI(t, MPI_Comm_call_errhandler(shrunk.comm, MPIX_ERR_PROC_FAILED));
  handler.check_called(t, shrunk.comm, MPIX_ERR_PROC_FAILED);
}

void copies_no_attribute(Context& t) {
  mpi::CommKeyval key;
  SETUP_MPI(
      t, MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key.address(), nullptr));
  const Communicator team = new_world(t);
  int stored = 0;
  SETUP_MPI(t, MPI_Comm_set_attr(team.comm, key, &stored));
  const Communicator shrunk = check_shrink(t, team);
  void* value = nullptr;
  int found = 0;
  CHECK_MPI(t, MPI_Comm_get_attr(shrunk.comm, key, static_cast<void*>(&value), &found));
  if (found == 0) {
    t.passed();
  } else {
    t.fail("an attribute of the old communicator",
           {ProblemKind::unexpected, "MPIX_Comm_shrink copied it", "no attribute", "one"},
           {"MPIX_Comm_shrink"});
  }
}

}  // namespace

Cases shrink_cases() {
  Cases cases;
  add_for_each_shape(cases,
                     {.id = "ulfm.shrink.healthy",
                      .claim = "shrinking keeps the size, the ranks and the remote group.",
                      .source = source::kShrink},
                     keeps_everybody);
  add_for_each_shape(cases,
                     {.id = "ulfm.shrink.revoked",
                      .claim = "shrinking after a revocation gives a working copy.",
                      .source = source::kShrink},
                     mends_revoked);
  add_for_each_shape(cases,
                     {.id = "ulfm.ishrink.healthy",
                      .claim = "nonblocking shrinking gives a working copy, revoked or not.",
                      .source = source::kShrink,
                      .needs = {.symbols = {"MPIX_Comm_ishrink"}}},
                     without_blocking);
  const auto add = [&](const char* id, const char* claim, void (*run)(Context&)) {
    cases.push_back({.id = id, .claim = claim, .source = source::kShrink, .run = run});
  };
  add("ulfm.shrink.order", "Shrinking keeps an order of ranks that is not the world's.",
      [](Context& t) { check_shrink(t, new_reversed(t)); });
  add("ulfm.shrink.repeats", "Revoking and shrinking works 100 times in a row.", repeats);
  add("ulfm.shrink.handler", "It is a warning if shrinking does not pass on the error handler.",
      inherits_handler);
  add("ulfm.shrink.attributes", "Shrinking, like splitting, copies no attribute.",
      copies_no_attribute);
  return cases;
}

}  // namespace commtest::suites::ulfm
