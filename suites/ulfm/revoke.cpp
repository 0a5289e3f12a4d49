#include "core/mpi/comms.hpp"
#include "suites/ulfm/handler.hpp"
#include "suites/ulfm/judge.hpp"
#include "suites/ulfm/operations.hpp"

namespace commtest::suites::ulfm {
namespace {

const Names kReceiveRequests = {"MPI_Irecv", "MPI_Recv_init"};
const Names kSynchronousSends = {"MPI_Ssend", "MPI_Issend", "MPI_Ssend_init"};

// Those in which some ranks only send.
const Names kOneWayCollectives = {"MPI_Ibcast",   "MPI_Iscatter", "MPI_Iscatterv", "MPI_Igather",
                                  "MPI_Igatherv", "MPI_Ireduce",  "MPI_Iscan",     "MPI_Iexscan"};

// The manual promises MPIX_ERR_REVOKED only for operations that need another process.
void check_refused(Context& t, const Operation& operation, Call call, bool needs_another) {
  const int ending = perform(t, operation, call);
  if (ending == MPI_SUCCESS && !needs_another) {
    t.warn(operation.name, {ProblemKind::wrong_error,
                            "it succeeds on a revoked communicator if it needs no other process",
                            "MPIX_ERR_REVOKED", "MPI_SUCCESS"});
  } else {
    check_one_of(t, operation.name, ending, {MPIX_ERR_REVOKED});
  }
}

void receive_until_revoked(Context& t, MPI_Comm comm, int source) {
  int value = 0;
  CHECK_MPI_CLASS(t, MPI_Recv(&value, 1, MPI_INT, source, 0, comm, MPI_STATUS_IGNORE),
                  MPIX_ERR_REVOKED);
}

// Collective. One rank revokes, and the others wait in a receive that nothing else can end.
void revoke_from(Context& t, const Communicator& team, int revoker) {
  report_to(t, {revoker});
  if (t.rank() == revoker) {
    CHECK_MPI(t, MPIX_Comm_revoke(team.comm));
  } else {
    receive_until_revoked(t, team.comm, t.rank() % 2 == 0 ? 0 : MPI_ANY_SOURCE);
  }
  check_revoked(t, team.comm, true);
}

void not_at_first(Context& t, const Communicator& team) {
  check_revoked(t, team.comm, false);
  CHECK_MPI(t, MPI_Barrier(team.comm));
  check_revoked(t, team.comm, false);
}

void holds(Context& t, const Communicator& team) {
  for (const char* when : {"after one revocation", "after a second revocation"}) {
    const auto scope = t.scope(when);
    revoke_everywhere(t, team);
    check_revoked(t, team.comm, true);
  }
  t.equal("the world ranks in the group", local_ranks(t, team.comm), team.local);
  t.equal("the world ranks in the remote group", remote_ranks(t, team.comm), team.remote);
}

void refuses_barrier(Context& t, const Communicator& team) {
  revoke_everywhere(t, team);
  for (const Operation& operation : only(blocking_collectives(), {"MPI_Barrier"})) {
    check_refused(t, operation, {team, 0}, team.members().size() > 1);
  }
}

void refuses_all(Context& t, const Communicator& team, const Operations& operations) {
  revoke_everywhere(t, team);
  const int peer = team.is_inter() ? team.remote.front() : neighbour(t, team.local, 1);
  for (const Operation& operation : operations) {
    check_refused(t, operation, {team, team.address_of(peer)}, peer != t.rank());
  }
}

void refuses_transfers(Context& t, const Communicator& team) {
  refuses_all(t, team, blocking_transfers());
}

void refuses_proc_null(Context& t, const Communicator& team) {
  revoke_everywhere(t, team);
  for (const Operation& operation : only(blocking_transfers(), {"MPI_Send", "MPI_Recv"})) {
    check_refused(t, operation, {team, MPI_PROC_NULL}, false);
  }
}

void refuses_collectives(Context& t, const Operations& operations) {
  const Communicator team = new_world(t);
  revoke_everywhere(t, team);
  for (const Operation& operation : operations) check_refused(t, operation, {team, 0}, true);
}

void spreads(Context& t, Communicator (*make_team)(Context&)) {
  for (const int revoker : RankSet{0, t.size() / 2, t.size() - 1}.list()) {
    const auto scope = t.scope(fmt::format("rank {} revokes", revoker));
    revoke_from(t, make_team(t), revoker);
  }
}

// The revoker never makes the matching call.
void check_frees(Context& t, const Communicator& team, const Operation& operation, int count) {
  const int revoker = (t.size() - 1) / 2;
  Call call(team, peer_against(t, operation, revoker), count);
  report_to(t, {revoker});
  if (t.rank() == revoker) {
    CHECK_MPI(t, MPIX_Comm_revoke(team.comm));
  } else {
    check_ending(t, operation, revoker, perform(t, operation, call), MPIX_ERR_REVOKED);
  }
  meet(t);
}

void frees_from_transfers(Context& t, const Operations& operations, int count) {
  for (const Operation& operation : operations) check_frees(t, new_world(t), operation, count);
}

void frees_from_collectives(Context& t, const Operations& operations) {
  for (const Operation& operation : operations) {
    const Communicator team = new_world(t);
    warm_up(t, team);
    check_frees(t, team, operation, 1);
  }
}

void frees_from_first_collective(Context& t) {
  for (const Operation& operation : only(blocking_collectives(), {"MPI_Bcast", "MPI_Allreduce"})) {
    check_frees(t, new_world(t), operation, 1);
  }
}

Operations transfers() { return blocking_transfers() + nonblocking_transfers(); }

void spares_relatives(Context& t) {
  const Communicator parent = new_world(t);
  const Communicator sibling{mpi::duplicate(t, parent.comm).release(), parent.local};
  Communicator revoked{mpi::duplicate(t, parent.comm).release(), parent.local};
  const Communicator child{mpi::duplicate(t, revoked.comm).release(), parent.local};
  revoke_from(t, revoked, 0);
  meet(t);
  CHECK_MPI(t, MPI_Comm_free(&revoked.comm));
  t.check(revoked.comm == MPI_COMM_NULL, "the freed communicator",
          {ProblemKind::wrong_handle, "it is not MPI_COMM_NULL", "MPI_COMM_NULL"});
  const Communicator successor = new_world(t);
  for (const auto& [name, team] : {std::pair("on its parent", &parent),
                                   {"on its sibling", &sibling},
                                   {"on its child", &child},
                                   {"on a communicator made after it was freed", &successor}}) {
    const auto scope = t.scope(name);
    check_usable(t, *team);
  }
}

void calls_handler(Context& t) {
  const Communicator team = new_world(t);
  const RevokingHandler handler(t, team.comm);
  revoke_from(t, team, 0);
  if (t.rank() == 0) receive_until_revoked(t, team.comm, 1);
  handler.check_called(t, team.comm, MPIX_ERR_REVOKED);
}

// Rank 1 sends to rank 0 while that revokes and frees, so the message may arrive after the end.
void late_message(Context& t) {
  for (int round = 0; round < 20; ++round) {
    mpi::Comm comm(new_world(t).comm);
    if (t.rank() == 0) CHECK_MPI(t, MPIX_Comm_revoke(comm));
    if (t.rank() == 1) {
      check_one_of(t, "MPI_Send", TRY_MPI(t, MPI_Send(&round, 1, MPI_INT, 0, 0, comm)),
                   {MPI_SUCCESS, MPIX_ERR_REVOKED});
    }
    CHECK_MPI(t, MPI_Comm_free(comm.address()));
    const Communicator successor = new_world(t);
    int found = 0;
    CHECK_MPI(t,
              MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, successor.comm, &found, MPI_STATUS_IGNORE));
    t.check(found == 0, "a message on a freed communicator",
            {ProblemKind::unexpected, "it turned up on the next one"});
  }
}

void straight_after_dup(Context& t) {
  for (int round = 0; round < 100; ++round) {
    const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
    CHECK_MPI(t, MPIX_Comm_revoke(comm));
    check_revoked(t, comm, true);
  }
}

Cases cases_on_each_shape() {
  Cases cases;
  const auto add = [&](const char* id, const char* claim,
                       void (*body)(Context&, const Communicator&)) {
    add_for_each_shape(cases, {.id = id, .claim = claim, .source = source::kIsRevoked}, body);
  };
  add("ulfm.revoke.not_at_first", "MPIX_Comm_is_revoked is false at first.", not_at_first);
  add("ulfm.revoke.holds", "a revocation holds, may be repeated and leaves the groups readable.",
      holds);
  add("ulfm.revoke.barrier", "a barrier after a revocation gives MPIX_ERR_REVOKED.",
      refuses_barrier);
  add("ulfm.revoke.transfers",
      "each blocking send, receive and probe after a revocation gives MPIX_ERR_REVOKED.",
      refuses_transfers);
  add("ulfm.revoke.proc_null",
      "a send or receive with MPI_PROC_NULL after a revocation should give MPIX_ERR_REVOKED.",
      refuses_proc_null);
  return cases;
}

}  // namespace

Cases revoke_cases() {
  Cases cases = cases_on_each_shape();
  const auto add = [&](const char* id, const char* claim, void (*run)(Context&)) {
    cases.push_back(
        {.id = id, .claim = claim, .source = source::kRevoke, .needs = {.ranks = 2}, .run = run});
  };
  add("ulfm.revoke.receive_requests",
      "A nonblocking or persistent receive after a revocation gives MPIX_ERR_REVOKED.",
      [](Context& t) { refuses_all(t, new_world(t), only(transfers(), kReceiveRequests)); });
  add("ulfm.revoke.send_requests",
      "Each nonblocking or persistent send after a revocation gives MPIX_ERR_REVOKED.",
      [](Context& t) {
        refuses_all(t, new_world(t), except(nonblocking_transfers(), kReceiveRequests));
      });
  add("ulfm.revoke.collectives",
      "Each blocking collective after a revocation gives MPIX_ERR_REVOKED.",
      [](Context& t) { refuses_collectives(t, blocking_collectives()); });
  add("ulfm.revoke.nonblocking_collectives",
      "Each all-to-all nonblocking collective after a revocation gives MPIX_ERR_REVOKED.",
      [](Context& t) {
        refuses_collectives(
            t, except(except(nonblocking_collectives(), kOneWayCollectives), kReduceScatters));
      });
  add("ulfm.revoke.one_way_collectives",
      "A nonblocking collective after a revocation gives MPIX_ERR_REVOKED on its senders too.",
      [](Context& t) {
        refuses_collectives(t, only(nonblocking_collectives(), kOneWayCollectives));
      });
  add("ulfm.revoke.ireduce_scatter",
      "A nonblocking reduce-scatter after a revocation gives MPIX_ERR_REVOKED.",
      [](Context& t) { refuses_collectives(t, only(nonblocking_collectives(), kReduceScatters)); });
  add("ulfm.revoke.constructors",
      "Duplicating or splitting a revoked communicator gives MPIX_ERR_REVOKED.",
      [](Context& t) { refuses_collectives(t, constructors()); });
  add("ulfm.revoke.spreads.world", "A revocation by any one rank reaches all the others.",
      [](Context& t) { spreads(t, new_world); });
  add("ulfm.revoke.spreads.inter",
      "A revocation by any one rank reaches both groups of an intercommunicator.",
      [](Context& t) { spreads(t, new_inter); });
  add("ulfm.revoke.frees.transfers",
      "A revocation frees the ranks that wait for the revoker in any send, receive or probe.",
      [](Context& t) { frees_from_transfers(t, except(transfers(), kSynchronousSends), 1); });
  add("ulfm.revoke.frees.large_transfers",
      "A revocation frees the ranks that wait for the revoker in a transfer of 256 KiB.",
      [](Context& t) {
        frees_from_transfers(t, except(transfers(), kSynchronousSends), kLargeCount);
      });
  add("ulfm.revoke.frees.synchronous_sends",
      "A synchronous send that a revocation cuts short gives MPIX_ERR_REVOKED.",
      [](Context& t) { frees_from_transfers(t, only(transfers(), kSynchronousSends), 1); });
  add("ulfm.revoke.frees.collectives",
      "A revocation frees the ranks that wait for the revoker in any blocking collective.",
      [](Context& t) {
        frees_from_collectives(t,
                               except(blocking_collectives(), {"MPI_Allgatherv", "MPI_Alltoallw"}));
      });
  add("ulfm.revoke.frees.allgatherv",
      "An MPI_Allgatherv that a revocation cuts short gives MPIX_ERR_REVOKED.", [](Context& t) {
        frees_from_collectives(t, only(blocking_collectives(), {"MPI_Allgatherv"}));
      });
  add("ulfm.revoke.frees.alltoallw",
      "An MPI_Alltoallw that a revocation cuts short gives MPIX_ERR_REVOKED.", [](Context& t) {
        frees_from_collectives(t, only(blocking_collectives(), {"MPI_Alltoallw"}));
      });
  add("ulfm.revoke.frees.nonblocking_collectives",
      "A revocation frees the ranks that wait for the revoker in any nonblocking collective.",
      [](Context& t) { frees_from_collectives(t, nonblocking_collectives()); });
  add("ulfm.revoke.frees.first_collective",
      "A revocation frees the ranks that wait in the first collective of a communicator.",
      frees_from_first_collective);
  add("ulfm.revoke.spares_relatives",
      "A revocation spares the communicator's parent, sibling, child and successor.",
      spares_relatives);
  add("ulfm.revoke.handler", "A user error handler is called once with MPIX_ERR_REVOKED.",
      calls_handler);
  add("ulfm.revoke.late_message",
      "A message that a revocation strands does not turn up on a later communicator.",
      late_message);
  cases.back().effect = Effect::risky;
  add("ulfm.revoke.straight_after_dup",
      "A rank may revoke a duplicate while other ranks are still making it.", straight_after_dup);
  cases.back().effect = Effect::risky;
  return cases;
}

}  // namespace commtest::suites::ulfm
