// The other ways in which applications learn of a death and spread the news.
#include "core/mpi/comms.hpp"
#include "suites/ulfm/handler.hpp"
#include "suites/ulfm/judge.hpp"

namespace commtest::suites::ulfm {
namespace {

// Every odd rank dies, so the revocation finds no living neighbour to pass it on.
void handler_revokes(Context& t) {
  const Communicator team = new_world(t);
  const RevokingHandler handler(t, team.comm);
  RankSet victims;
  for (int rank = 1; rank < t.size(); rank += 2) victims.add(rank);
  kill(t, victims);

  const int source = t.rank() == 0 ? 1 : 0;
  const int expected = t.rank() == 0 ? MPIX_ERR_PROC_FAILED : MPIX_ERR_REVOKED;
  int value = 0;
  CHECK_MPI_CLASS(t, MPI_Recv(&value, 1, MPI_INT, source, 0, team.comm, MPI_STATUS_IGNORE),
                  expected);
  handler.check_called(t, team.comm, expected);
  check_revoked(t, team.comm, true);

  SETUP_MPI(t, MPI_Comm_set_errhandler(team.comm, MPI_ERRORS_RETURN));
  notice_in_world(t, victims);
  check_recovery(t, team);
}

// Unlike the other cases, this one lets no receive report the death first.
void agreement_reports(Context& t) {
  const Communicator team = new_world(t);
  kill(t, {t.size() - 1});
  int flag = static_cast<int>(flag_of(t.rank(), 0));
  CHECK_MPI_CLASS(t, MPIX_Comm_agree(team.comm, &flag), MPIX_ERR_PROC_FAILED);
  check_flag(t, "MPIX_Comm_agree", flag, and_of_flags(survivors(t).list(), 0));
  check_failed(t, team.comm, t.victims());
  check_ack(t, team.comm, t.size(), 1);
  check_shrink(t, team);
}

// Collective. The last rank dies; its group keeps at least one member.
Communicator bereaved_inter_team(Context& t) {
  Communicator team = new_inter(t);
  kill(t, {t.size() - 1});
  if (team.remote.back() == t.size() - 1) {
    notice(t, team, t.victims());
  } else {
    notice_in_world(t, t.victims());
  }
  return team;
}

void inter_reports(Context& t) {
  const Communicator team = bereaved_inter_team(t);
  check_agree(t, team, MPIX_ERR_PROC_FAILED);
  if (team.remote.back() == t.size() - 1) {
    CHECK_MPI_CLASS(t, MPI_Barrier(team.comm), MPIX_ERR_PROC_FAILED);
  } else {
    check_one_of(t, "MPI_Barrier", TRY_MPI(t, MPI_Barrier(team.comm)),
                 {MPIX_ERR_PROC_FAILED, MPI_SUCCESS});
  }
}

void inter_acknowledges(Context& t) {
  const Communicator team = bereaved_inter_team(t);
  const bool remote = team.remote.back() == t.size() - 1;
  int flag = 0;
  CHECK_MPI_CLASS(t, MPIX_Comm_agree(team.comm, &flag), MPIX_ERR_PROC_FAILED);
  {
    const auto scope = t.scope(remote ? "the victim is remote" : "the victim is local",
                               {{"victim", remote ? "remote" : "local"}});
    check_failed(t, team.comm, t.victims());
    check_ack(t, team.comm, 1, 1);
  }
  check_agree(t, team, MPI_SUCCESS);
}

}  // namespace

Cases recovery_cases() {
  Cases cases;
  const auto add = [&](const char* id, int ranks, const char* claim, const char* from,
                       void (*run)(Context&)) {
    cases.push_back({.id = id,
                     .claim = claim,
                     .source = from,
                     .needs = {.ranks = ranks},
                     .effect = Effect::kills,
                     .run = run});
  };
  add("ulfm.recovery.handler_revokes", 2,
      "A user error handler hears of a death and may revoke, which gets past the dead ranks.",
      source::kRevoke, handler_revokes);
  add("ulfm.recovery.agreement_reports", 2,
      "An agreement that is the first to report a death puts it in the failed group.",
      source::kAgree, agreement_reports);
  add("ulfm.recovery.inter_reports", 3,
      "An agreement on an intercommunicator reports a death to both groups.", source::kAgree,
      inter_reports);
  add("ulfm.recovery.inter_acknowledges", 3,
      "Both groups of an intercommunicator find a death in the failed group and can acknowledge "
      "it.",
      source::kGetFailed, inter_acknowledges);
  return cases;
}

}  // namespace commtest::suites::ulfm
