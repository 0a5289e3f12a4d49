// Agreement while nobody has died.
#include <algorithm>
#include <array>

#include "suites/ulfm/judge.hpp"

namespace commtest::suites::ulfm {
namespace {

constexpr unsigned kEarlyFlag = 0b1011;
constexpr unsigned kLateFlag = 0b1101;
constexpr int kPolls = 20;

void check_agreement(Context& t, const Communicator& team, unsigned mine, unsigned expected) {
  int flag = static_cast<int>(mine);
  CHECK_MPI(t, MPIX_Comm_agree(team.comm, &flag));
  check_flag(t, "MPIX_Comm_agree", flag, expected);
}

void returns_common_flag(Context& t, const Communicator& team) {
  for (const unsigned flag : {0U, 1U, kEarlyFlag, 0x7fffffffU, 0x80000000U, 0xffffffffU}) {
    check_agreement(t, team, flag, flag);
  }
}

void ands_every_bit(Context& t, const Communicator& team) {
  for (int round = 0; round < std::max(32, t.size()); ++round) {
    const int dissenter = round % t.size();
    const unsigned dissent = ~(1U << (round % 32));
    const bool counts = std::ranges::count(team.peers(), dissenter) > 0;
    const auto scope = t.scope(fmt::format("rank {} clears bit {}", dissenter, round % 32));
    check_agreement(t, team, t.rank() == dissenter ? dissent : ~0U, counts ? dissent : ~0U);
  }
  check_agree(t, team, MPI_SUCCESS);
}

void agrees_when_revoked(Context& t, const Communicator& team) {
  revoke_everywhere(t, team);
  check_agree(t, team, MPI_SUCCESS);
  check_revoked(t, team.comm, true);
}

void iagrees_when_revoked(Context& t, const Communicator& team) {
  revoke_everywhere(t, team);
  check_iagree(t, team, MPI_SUCCESS);
}

void check_pending(Context& t, MPI_Request& request) {
  int done = 0;
  for (int poll = 0; poll < kPolls && done == 0; ++poll) {
    if (!CHECK_MPI(t, MPI_Test(&request, &done, MPI_STATUS_IGNORE))) return;
  }
  t.check(done == 0, "MPIX_Comm_iagree",
          {ProblemKind::early_completion, "it completed before every rank had joined"});
}

// Collective. The ranks that are not early join only when the early ones have finished polling.
void check_staggered(Context& t, const Communicator& team, const RankSet& early) {
  const auto scope = t.scope("early: " + early.phrase());
  const auto flag_for = [&](int rank) { return early.contains(rank) ? kEarlyFlag : kLateFlag; };
  int flag = static_cast<int>(flag_for(t.rank()));
  MPI_Request request = MPI_REQUEST_NULL;
  if (early.contains(t.rank())) {
    CHECK_MPI(t, MPIX_Comm_iagree(team.comm, &flag, &request));
    if (!without(team.peers(), early).empty()) check_pending(t, request);
  }
  meet(t);
  if (!early.contains(t.rank())) CHECK_MPI(t, MPIX_Comm_iagree(team.comm, &flag, &request));
  CHECK_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));

  unsigned expected = ~0U;
  for (const int rank : team.peers()) expected &= flag_for(rank);
  check_flag(t, "MPIX_Comm_iagree", flag, expected);
}

void stays_pending(Context& t, const Communicator& team) {
  for (int rank = 0; rank < t.size(); ++rank) check_staggered(t, team, {rank});
  for (const int late : RankSet{0, t.size() / 2, t.size() - 1}.list()) {
    check_staggered(t, team, RankSet::all(t.size()).without({late}));
  }
}

void several_at_once(Context& t) {
  constexpr int kCount = 6;
  const std::vector<Communicator> teams = new_worlds(t, 2);
  std::array<int, kCount> flags{};
  std::array<MPI_Request, kCount> requests{};
  requests.fill(MPI_REQUEST_NULL);
  for (int round = 0; round < kCount; ++round) {
    flags[round] = static_cast<int>(flag_of(t.rank(), round));
    CHECK_MPI(t, MPIX_Comm_iagree(teams[round % 2].comm, &flags[round], &requests[round]));
  }
  for (int round = kCount - 1; round >= 0; --round) {
    CHECK_MPI(t, MPI_Wait(&requests[round], MPI_STATUS_IGNORE));
    check_flag(t, "MPIX_Comm_iagree", flags[round], and_of_flags(teams[0].local, round));
  }
}

void outlasts_revocation(Context& t) {
  const Communicator team = new_world(t);
  const int revoker = t.size() - 1;
  report_to(t, {revoker});
  if (t.rank() == revoker) CHECK_MPI(t, MPIX_Comm_revoke(team.comm));
  check_agree(t, team, MPI_SUCCESS);
}

}  // namespace

Cases agree_cases() {
  Cases cases;
  const auto add = [&](const char* id, const char* claim,
                       void (*body)(Context&, const Communicator&)) {
    add_for_each_shape(cases, {.id = id, .claim = claim, .source = source::kAgree}, body);
  };
  add("ulfm.agree.common_flag", "agreement returns a flag that all ranks gave.",
      returns_common_flag);
  add("ulfm.agree.every_bit", "agreement gives the AND of the peers' flags in each of 32 bits.",
      ands_every_bit);
  add("ulfm.agree.revoked", "agreement still works after a revocation.", agrees_when_revoked);
  add("ulfm.iagree.pending",
      "a nonblocking agreement stays pending until all have joined, whoever is early, and gives "
      "the AND.",
      stays_pending);
  add("ulfm.iagree.revoked", "nonblocking agreement still works after a revocation.",
      iagrees_when_revoked);
  cases.push_back({.id = "ulfm.iagree.several_at_once",
                   .claim = "Agreements in flight on two communicators each keep their own flag.",
                   .source = source::kAgree,
                   .run = several_at_once});
  cases.push_back({.id = "ulfm.agree.outlasts_revocation",
                   .claim = "A revocation does not interrupt an agreement that has begun.",
                   .source = source::kAgree,
                   .needs = {.ranks = 2},
                   .run = outlasts_revocation});
  return cases;
}

}  // namespace commtest::suites::ulfm
