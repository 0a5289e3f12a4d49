#include "suites/ulfm/judge.hpp"

#include <algorithm>
#include <numeric>

#include "core/mpi/comms.hpp"

namespace commtest::suites::ulfm {
namespace {

constexpr int kFlagRounds = 3;
constexpr int kUnusedTag = 7002;

void receive_from_dead(Context& t, MPI_Comm comm, int dead_rank) {
  int value = 0;
  CHECK_MPI_CLASS(t, MPI_Recv(&value, 1, MPI_INT, dead_rank, kUnusedTag, comm, MPI_STATUS_IGNORE),
                  MPIX_ERR_PROC_FAILED);
}

void check_agreements_fail(Context& t, const Communicator& team, const char* when) {
  const auto scope = t.scope(when);
  check_agree(t, team, MPIX_ERR_PROC_FAILED);
  check_iagree(t, team, MPIX_ERR_PROC_FAILED);
}

}  // namespace

bool check_one_of(Context& t, std::string_view call, int observed_class,
                  std::initializer_list<int> legal_classes) {
  if (std::ranges::count(legal_classes, observed_class) > 0) return t.passed();
  std::string names;
  for (const int legal : legal_classes) {
    names += (names.empty() ? "" : " or ") + mpi::class_name(legal);
  }
  return t.fail(call, mismatch(ProblemKind::wrong_error, names, mpi::class_name(observed_class)));
}

void check_revoked(Context& t, MPI_Comm comm, bool expected) {
  int flag = expected ? 0 : 1;
  CHECK_MPI(t, MPIX_Comm_is_revoked(comm, &flag));
  t.equal("the flag of MPIX_Comm_is_revoked", flag != 0, expected);
}

void revoke_everywhere(Context& t, const Communicator& team) {
  meet(t);
  CHECK_MPI(t, MPIX_Comm_revoke(team.comm));
}

void notice(Context& t, const Communicator& team, const RankSet& dead) {
  for (const int rank : dead.list()) receive_from_dead(t, team.comm, team.address_of(rank));
}

void notice_in_world(Context& t, const RankSet& dead) {
  for (const int rank : dead.list()) receive_from_dead(t, MPI_COMM_WORLD, rank);
}

Ranks failed_ranks(Context& t, MPI_Comm comm) {
  mpi::Group failed;
  if (!CHECK_MPI(t, MPIX_Comm_get_failed(comm, failed.address()))) return {};
  if (!t.check(!failed.is_null(), "MPIX_Comm_get_failed",
               {ProblemKind::wrong_handle, "it gave MPI_GROUP_NULL", "a group", "MPI_GROUP_NULL"}))
    return {};
  return world_ranks(t, failed);
}

void check_failed(Context& t, MPI_Comm comm, const RankSet& expected) {
  Ranks failed = failed_ranks(t, comm);
  std::ranges::sort(failed);
  t.equal("the world ranks in the group of MPIX_Comm_get_failed", failed, expected.list());
}

void check_ack(Context& t, MPI_Comm comm, int num_to_ack, int expected) {
  const auto scope = t.with("num_to_ack", num_to_ack);
  int num_acked = -1;
  CHECK_MPI(t, MPIX_Comm_ack_failed(comm, num_to_ack, &num_acked));
  t.equal("num_acked of MPIX_Comm_ack_failed", num_acked, expected);
}

unsigned flag_of(int rank, int round) {
  constexpr unsigned kMasks[kFlagRounds] = {0xffffffff, 0x55555555, 0xaaaaaaaa};
  return kMasks[round % kFlagRounds] & ~(1U << ((rank + 11 * round) % 32));
}

unsigned and_of_flags(const Ranks& ranks, int round) {
  unsigned all = ~0U;
  for (const int rank : ranks) all &= flag_of(rank, round);
  return all;
}

void check_flag(Context& t, std::string_view call, int observed, unsigned expected) {
  const auto bits = static_cast<unsigned>(observed);
  if (bits == expected) {
    t.passed();
  } else {
    t.fail(fmt::format("the flag of {}", call),
           mismatch(ProblemKind::wrong_value, fmt::format("{:#010x}", expected),
                    fmt::format("{:#010x}", bits))
               .about("flag"));
  }
}

void check_agree(Context& t, const Communicator& team, int expected_class) {
  for (int round = 0; round < kFlagRounds; ++round) {
    int flag = static_cast<int>(flag_of(t.rank(), round));
    CHECK_MPI_CLASS(t, MPIX_Comm_agree(team.comm, &flag), expected_class);
    check_flag(t, "MPIX_Comm_agree", flag, and_of_flags(without(team.peers(), t.victims()), round));
  }
}

void check_iagree(Context& t, const Communicator& team, int expected_class) {
  for (int round = 0; round < kFlagRounds; ++round) {
    int flag = static_cast<int>(flag_of(t.rank(), round));
    MPI_Request request = MPI_REQUEST_NULL;
    if (!CHECK_MPI(t, MPIX_Comm_iagree(team.comm, &flag, &request))) continue;
    const int ending = TRY_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
    if (!check_one_of(t, "MPI_Wait on MPIX_Comm_iagree", ending, {expected_class})) continue;
    check_flag(t, "MPIX_Comm_iagree", flag,
               and_of_flags(without(team.peers(), t.victims()), round));
  }
}

Communicator check_shrunk(Context& t, const Communicator& parent, mpi::Comm comm) {
  if (!t.check(
          !comm.is_null(), "the shrunk communicator",
          {ProblemKind::wrong_handle, "it is MPI_COMM_NULL", "a communicator", "MPI_COMM_NULL"})) {
    throw harness::LeaveCase();
  }
  mpi::keep_errors_returning(comm);
  const auto scope = t.on("comm", "the shrunk communicator");
  Communicator team{comm.release(), without(parent.local, t.victims()),
                    without(parent.remote, t.victims())};
  t.check(team.comm != parent.comm, "the shrunk communicator",
          {ProblemKind::wrong_handle, "it is the old one"});
  t.equal("the world ranks in the group", local_ranks(t, team.comm), team.local);
  t.equal("the world ranks in the remote group", remote_ranks(t, team.comm), team.remote);
  t.equal("MPI_Comm_size", mpi::size_of(team.comm), std::ssize(team.local));
  t.equal("MPI_Comm_rank", mpi::rank_in(team.comm),
          std::ranges::find(team.local, t.rank()) - team.local.begin());
  check_usable(t, team);
  return team;
}

Communicator check_shrink(Context& t, const Communicator& team) {
  mpi::Comm shrunk;
  if (!CHECK_MPI(t, MPIX_Comm_shrink(team.comm, shrunk.address()))) throw harness::LeaveCase();
  return check_shrunk(t, team, std::move(shrunk));
}

void check_usable(Context& t, const Communicator& team) {
  check_revoked(t, team.comm, false);
  check_failed(t, team.comm, {});
  check_ack(t, team.comm, mpi::size_of(team.comm), 0);

  const Ranks& peers = team.peers();
  const int mine = t.rank() + 1;
  int sum = 0;
  CHECK_MPI(t, MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, team.comm));
  t.equal("the sum of MPI_Allreduce", sum,
          std::accumulate(peers.begin(), peers.end(), static_cast<int>(peers.size())));

  // There is room for the whole world, in case the group is larger than it should be.
  const int rank = t.rank();
  Ranks gathered(t.size(), -1);
  CHECK_MPI(t, MPI_Allgather(&rank, 1, MPI_INT, gathered.data(), 1, MPI_INT, team.comm));
  std::erase(gathered, -1);
  t.equal("the world ranks from MPI_Allgather", gathered, peers);

  int flag = static_cast<int>(flag_of(rank, 0));
  CHECK_MPI(t, MPIX_Comm_agree(team.comm, &flag));
  check_flag(t, "MPIX_Comm_agree", flag, and_of_flags(peers, 0));
}

Communicator check_recovery(Context& t, const Communicator& team) {
  const RankSet dead = team.members().without(survivors(t));
  const int size = mpi::size_of(team.comm);
  check_agreements_fail(t, team, "before any acknowledgement");
  check_failed(t, team.comm, dead);
  check_ack(t, team.comm, 0, 0);

  if (t.rank() != without(team.local, dead).back()) check_ack(t, team.comm, size, dead.size());
  check_agreements_fail(t, team, "while one survivor has not acknowledged");

  {
    const auto scope = t.scope("after every survivor has acknowledged");
    check_ack(t, team.comm, size, dead.size());
    check_ack(t, team.comm, 0, dead.size());
    check_failed(t, team.comm, dead);
    check_agree(t, team, MPI_SUCCESS);
    check_iagree(t, team, MPI_SUCCESS);
  }
  return check_shrink(t, team);
}

}  // namespace commtest::suites::ulfm
