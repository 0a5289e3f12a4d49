// Each kind of communication with a rank that is dead, or dies before it answers.
#include <deque>

#include "suites/ulfm/judge.hpp"
#include "suites/ulfm/operations.hpp"

namespace commtest::suites::ulfm {
namespace {

int choose_victim(const Context& t) { return (t.size() - 1) / 2; }

struct InFlight {
  Operation operation;
  Call call;
};

// A death must not show at the start of a nonblocking call, only at its completion.
void begin(Context& t, std::deque<InFlight>& flights, const Operation& operation, Call call) {
  InFlight& flight = flights.emplace_back(InFlight{operation, std::move(call)});
  check_one_of(t, fmt::format("the start of {}", operation.name), start(t, operation, flight.call),
               {MPI_SUCCESS});
}

void check_endings(Context& t, std::deque<InFlight>& flights, int victim) {
  const auto scope = t.scope("started before the death");
  for (auto& [operation, call] : flights) {
    check_ending(t, operation, victim, finish(t, operation, call), MPIX_ERR_PROC_FAILED);
  }
}

// Once a communicator has reported a death, even a send that could be buffered has to fail.
void check_requests_fail(Context& t, const Communicator& team, const Operations& operations,
                         int victim, int count) {
  std::deque<InFlight> flights;
  for (const Operation& operation : operations) begin(t, flights, operation, {team, victim, count});
  for (auto& [operation, call] : flights) {
    check_one_of(t, operation.name, finish(t, operation, call), {MPIX_ERR_PROC_FAILED});
  }
}

void check_transfers_fail(Context& t, const Communicator& team, int victim, int count) {
  const auto scope = t.scope(fmt::format("count={}, after the death was reported", count),
                             {{"count", std::to_string(count)}});
  for (const Operation& operation : blocking_transfers()) {
    Call call(team, victim, count);
    check_one_of(t, operation.name, perform(t, operation, call), {MPIX_ERR_PROC_FAILED});
  }
  const Operations requests = nonblocking_transfers();
  check_requests_fail(t, team, count == 1 ? except(requests, {"MPI_Isend"}) : requests, victim,
                      count);
}

void check_survivors_talk(Context& t, const Communicator& team, int count) {
  const Ranks ring = survivors(t).list();
  const int next = neighbour(t, ring, 1);
  const int previous = neighbour(t, ring, -1);
  const std::vector<int> out(count, t.rank());
  std::vector<int> in(count, -1);
  CHECK_MPI(t, MPI_Sendrecv(out.data(), count, MPI_INT, next, 0, in.data(), count, MPI_INT,
                            previous, 0, team.comm, MPI_STATUS_IGNORE));
  t.check(in == std::vector<int>(count, previous), "a message between survivors",
          {ProblemKind::wrong_value, "it is damaged"});
}

void transfers(Context& t) {
  const int victim = choose_victim(t);
  const Communicator team = new_world(t);
  std::deque<InFlight> flights;
  if (t.rank() != victim) {
    for (const int count : {1, kLargeCount}) {
      for (const Operation& operation : nonblocking_transfers()) {
        begin(t, flights, operation, {team, victim, count});
      }
    }
  }
  kill(t, {victim});
  check_endings(t, flights, victim);
  for (const int count : {1, kLargeCount}) {
    check_transfers_fail(t, team, victim, count);
    check_survivors_talk(t, team, count);
  }
  check_ack(t, team.comm, t.size(), 1);
  const auto scope = t.scope("after an acknowledgement");
  check_transfers_fail(t, team, victim, 1);
}

void check_collectives_fail(Context& t, const Communicator& team, const Operations& operations,
                            int victim) {
  for (const Operation& operation : operations) {
    Call call(team, peer_against(t, operation, victim));
    check_ending(t, operation, victim, perform(t, operation, call), MPIX_ERR_PROC_FAILED);
  }
}

// Each collective has a communicator of its own, on which it is the first to meet the death.
void blocking(Context& t) {
  const int victim = choose_victim(t);
  const Operations operations = blocking_collectives() + constructors();
  const std::vector<Communicator> teams = new_worlds(t, operations.size());
  for (const Communicator& team : teams) warm_up(t, team);
  kill(t, {victim});
  for (std::size_t i = 0; i < operations.size(); ++i) {
    check_collectives_fail(t, teams[i], {operations[i]}, victim);
  }

  const auto scope = t.scope("after an acknowledgement");
  const Communicator& team = teams.front();
  notice(t, team, {victim});
  check_ack(t, team.comm, t.size(), 1);
  check_collectives_fail(t, team, operations, victim);
}

void nonblocking(Context& t) {
  const int victim = choose_victim(t);
  const Operations operations = nonblocking_collectives();
  const std::vector<Communicator> teams = new_worlds(t, 2);
  std::deque<InFlight> flights;
  if (t.rank() != victim) {
    for (const Operation& operation : operations) {
      begin(t, flights, operation, {teams[0], peer_against(t, operation, victim)});
    }
  }
  kill(t, {victim});
  check_endings(t, flights, victim);
  const auto scope = t.scope("started after the death");
  check_collectives_fail(t, teams[1], except(operations, kReduceScatters), victim);
}

// What the cases above leave out. The two share a death to save a launch.
void late_requests(Context& t) {
  const int victim = choose_victim(t);
  const Communicator team = new_world(t);
  kill(t, {victim});
  notice(t, team, {victim});
  check_requests_fail(t, team, only(nonblocking_transfers(), {"MPI_Isend"}), victim, 1);
  check_collectives_fail(t, team, only(nonblocking_collectives(), kReduceScatters), victim);
}

}  // namespace

Cases dead_peer_cases() {
  Cases cases;
  const auto add = [&](const char* id, const char* claim, void (*run)(Context&)) {
    cases.push_back({.id = id,
                     .claim = claim,
                     .source = source::kOverview,
                     .needs = {.ranks = 2},
                     .effect = Effect::kills,
                     .run = run});
  };
  add("ulfm.dead_peer.transfers",
      "Each send, receive and probe with a dead rank gives MPIX_ERR_PROC_FAILED, a nonblocking one "
      "at completion, while survivors can still talk.",
      transfers);
  add("ulfm.dead_peer.collectives",
      "Each blocking collective ends, with MPIX_ERR_PROC_FAILED wherever it needs the dead rank.",
      blocking);
  add("ulfm.dead_peer.nonblocking_collectives",
      "Each nonblocking collective ends, with MPIX_ERR_PROC_FAILED wherever it needs the dead "
      "rank.",
      nonblocking);
  add("ulfm.dead_peer.late_requests",
      "A short MPI_Isend or a nonblocking reduce-scatter that starts after a death was reported "
      "gives MPIX_ERR_PROC_FAILED at completion.",
      late_requests);
  return cases;
}

}  // namespace commtest::suites::ulfm
