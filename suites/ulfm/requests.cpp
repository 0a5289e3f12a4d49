// Wildcard receives, and the calls that complete requests, after a death.
#include <array>

#include "suites/ulfm/judge.hpp"

namespace commtest::suites::ulfm {
namespace {

constexpr int kLive = 0;  // the places of two receives: from a survivor,
constexpr int kDead = 1;  // and from the victim

struct Receives {
  std::array<int, 2> values = {-1, -1};
  std::array<MPI_Request, 2> requests = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  std::array<MPI_Status, 2> statuses{};
};

// Repeats a test call until it fails or sets `done`. Yields its last error class.
#define POLL_MPI(t, done, call)                                             \
  [&] {                                                                     \
    int ending = MPI_SUCCESS;                                               \
    while (ending == MPI_SUCCESS && (done) == 0) ending = TRY_MPI(t, call); \
    return ending;                                                          \
  }()

void check_any(Context& t, const std::string& call, int ending, int index) {
  check_one_of(t, call, ending, {MPIX_ERR_PROC_FAILED});
  t.equal("the index from " + call, index, kDead);
}

void check_in_status(Context& t, const std::string& call, int ending, const MPI_Status& status) {
  if (!check_one_of(t, call, ending, {MPI_ERR_IN_STATUS})) return;
  check_one_of(t, "the status from " + call, mpi::error_class(status.MPI_ERROR),
               {MPIX_ERR_PROC_FAILED});
}

void check_some(Context& t, const std::string& call, int ending, const Receives& r, int count,
                int index) {
  check_in_status(t, call, ending, r.statuses[0]);
  if (t.equal("the count from " + call, count, 1)) t.equal("the index from " + call, index, kDead);
}

void check_all(Context& t, const std::string& call, int ending, const Receives& r) {
  check_in_status(t, call, ending, r.statuses[kDead]);
  if (ending != MPI_ERR_IN_STATUS) return;
  check_one_of(t, "the survivor's status from " + call,
               mpi::error_class(r.statuses[kLive].MPI_ERROR), {MPI_SUCCESS, MPI_ERR_PENDING});
}

void test(Context& t, Receives& r) {
  int done = 0;
  const int code = POLL_MPI(t, done, MPI_Test(&r.requests[kDead], &done, MPI_STATUS_IGNORE));
  check_one_of(t, "MPI_Test", code, {MPIX_ERR_PROC_FAILED});
}

void wait_any(Context& t, Receives& r) {
  int index = MPI_UNDEFINED;
  const int code = TRY_MPI(t, MPI_Waitany(2, r.requests.data(), &index, MPI_STATUS_IGNORE));
  check_any(t, "MPI_Waitany", code, index);
}

void test_any(Context& t, Receives& r) {
  int index = MPI_UNDEFINED;
  int done = 0;
  const int code =
      POLL_MPI(t, done, MPI_Testany(2, r.requests.data(), &index, &done, MPI_STATUS_IGNORE));
  check_any(t, "MPI_Testany", code, index);
}

void wait_some(Context& t, Receives& r) {
  int count = 0;
  std::array<int, 2> indices{};
  const int code =
      TRY_MPI(t, MPI_Waitsome(2, r.requests.data(), &count, indices.data(), r.statuses.data()));
  check_some(t, "MPI_Waitsome", code, r, count, indices[0]);
}

void test_some(Context& t, Receives& r) {
  int count = 0;
  std::array<int, 2> indices{};
  const int code = POLL_MPI(
      t, count, MPI_Testsome(2, r.requests.data(), &count, indices.data(), r.statuses.data()));
  check_some(t, "MPI_Testsome", code, r, count, indices[0]);
}

void wait_all(Context& t, Receives& r) {
  check_all(t, "MPI_Waitall", TRY_MPI(t, MPI_Waitall(2, r.requests.data(), r.statuses.data())), r);
}

void test_all(Context& t, Receives& r) {
  int done = 0;
  const int code = POLL_MPI(t, done, MPI_Testall(2, r.requests.data(), &done, r.statuses.data()));
  check_all(t, "MPI_Testall", code, r);
}

struct Completion {
  void (*judge)(Context&, Receives&);
  bool needs_both = false;  // it may block until the survivor's message has come too
};

constexpr Completion kCompletions[] = {{wait_all, true}, {wait_any}, {wait_some}, {test},
                                       {test_all, true}, {test_any}, {test_some}};

int previous_survivor(const Context& t) { return neighbour(t, survivors(t).list(), -1); }

void send_to_next_survivor(Context& t, const Communicator& team, int tag) {
  const int rank = t.rank();
  const int next = neighbour(t, survivors(t).list(), 1);
  CHECK_MPI(t, MPI_Send(&rank, 1, MPI_INT, next, tag, team.comm));
}

// All receives are posted before the death. The one from a survivor must outlive the error.
void completes(Context& t) {
  const int victim = t.size() - 1;
  const Communicator team = new_world(t);
  std::vector<Receives> pairs(t.rank() == victim ? 0 : std::size(kCompletions));
  for (int tag = 0; tag < std::ssize(pairs); ++tag) {
    Receives& r = pairs[tag];
    const int source = neighbour(t, without(team.local, {victim}), -1);
    SETUP_MPI(t,
              MPI_Irecv(&r.values[kLive], 1, MPI_INT, source, tag, team.comm, &r.requests[kLive]));
    SETUP_MPI(t,
              MPI_Irecv(&r.values[kDead], 1, MPI_INT, victim, tag, team.comm, &r.requests[kDead]));
  }
  kill(t, {victim});
  for (int tag = 0; tag < std::ssize(pairs); ++tag) {
    Receives& r = pairs[tag];
    if (kCompletions[tag].needs_both) send_to_next_survivor(t, team, tag);
    kCompletions[tag].judge(t, r);
    meet(t);
    if (!kCompletions[tag].needs_both) send_to_next_survivor(t, team, tag);
    CHECK_MPI(t, MPI_Wait(&r.requests[kLive], MPI_STATUS_IGNORE));
    t.equal("the message from a survivor", r.values[kLive], previous_survivor(t));
  }
}

void check_interrupted(Context& t, MPI_Request& request) {
  CHECK_MPI_CLASS(t, MPI_Wait(&request, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED_PENDING);
  t.check(request != MPI_REQUEST_NULL, "the interrupted wildcard receive",
          {ProblemKind::wrong_handle, "its request was freed", "a pending request",
           "MPI_REQUEST_NULL"});
}

// These have no request that could stay pending.
void check_blocking_wildcards_fail(Context& t, MPI_Comm comm) {
  int value = 0;
  CHECK_MPI_CLASS(t, MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 1, comm, MPI_STATUS_IGNORE),
                  MPIX_ERR_PROC_FAILED);
  CHECK_MPI_CLASS(t, MPI_Probe(MPI_ANY_SOURCE, 1, comm, MPI_STATUS_IGNORE), MPIX_ERR_PROC_FAILED);
}

void check_resumes(Context& t, const Communicator& team, MPI_Request& request, const int& value) {
  int done = 0;
  CHECK_MPI(t, MPI_Test(&request, &done, MPI_STATUS_IGNORE));
  t.check(done == 0, "the wildcard receive",
          {ProblemKind::early_completion, "it completed before anything was sent"});
  meet(t);
  send_to_next_survivor(t, team, 0);
  MPI_Status status{};
  CHECK_MPI(t, MPI_Wait(&request, &status));
  t.equal("the source of the wildcard receive", status.MPI_SOURCE, previous_survivor(t));
  t.equal("the message of the wildcard receive", value, previous_survivor(t));
}

// With three ranks or more a second death follows, which the first acknowledgement does not cover.
void wildcard(Context& t) {
  const std::vector<Communicator> teams = new_worlds(t, 2);
  const Communicator& team = teams[0];
  for (int deaths = 1; deaths <= std::min(2, t.size() - 1); ++deaths) {
    const auto scope = t.scope(fmt::format("death {}", deaths));
    int value = -1;
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_MPI(t, MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, team.comm, &request));
    kill(t, {t.size() - deaths});
    check_interrupted(t, request);
    check_failed(t, team.comm, t.victims());
    check_blocking_wildcards_fail(t, team.comm);
    check_ack(t, team.comm, deaths - 1, deaths - 1);
    check_interrupted(t, request);
    check_ack(t, team.comm, t.size(), deaths);
    check_resumes(t, team, request, value);
  }
  const auto scope = t.on("comm", "a communicator where nothing was acknowledged");
  check_blocking_wildcards_fail(t, teams[1].comm);
}

}  // namespace

Cases request_cases() {
  Cases cases;
  const auto add = [&](const char* id, const char* claim, const char* from, void (*run)(Context&)) {
    cases.push_back({.id = id,
                     .claim = claim,
                     .source = from,
                     .needs = {.ranks = 2},
                     .effect = Effect::kills,
                     .run = run});
  };
  add("ulfm.requests.completion",
      "Each wait and test call ends with MPIX_ERR_PROC_FAILED for just the receive from a dead "
      "rank.",
      source::kOverview, completes);
  add("ulfm.requests.wildcard",
      "A wildcard receive gives MPIX_ERR_PROC_FAILED_PENDING at each death, and resumes after an "
      "acknowledgement.",
      source::kAckFailed, wildcard);
  return cases;
}

}  // namespace commtest::suites::ulfm
