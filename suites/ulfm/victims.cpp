// The whole recovery, for each choice of victims.
#include <algorithm>

#include "core/mpi/comms.hpp"
#include "suites/ulfm/judge.hpp"

namespace commtest::suites::ulfm {
namespace {

// The victims die once for three communicators: in the world's order, in the opposite order and
// revoked, and one without them.
void lose(Context& t, const RankSet& victims) {
  const Communicator forward = new_world(t);
  Communicator backward = new_reversed(t);
  const Communicator bystanders{
      mpi::split(t, MPI_COMM_WORLD, victims.contains(t.rank()) ? 1 : 0, 0).release(),
      without(forward.local, victims)};
  t.note("victims", victims.text());
  kill(t, victims);

  notice(t, forward, victims);
  check_failed(t, forward.comm, victims);
  check_revoked(t, forward.comm, false);
  check_recovery(t, forward);
  {
    const auto scope = t.on("comm", "a revoked communicator in reverse order");
    notice(t, backward, victims);
    revoke_everywhere(t, backward);
    check_recovery(t, backward);
    CHECK_MPI(t, MPI_Comm_free(&backward.comm));
  }
  const auto scope = t.on("comm", "a communicator without the victims");
  check_usable(t, bystanders);
}

void lose_host(Context& t) {
  skip_on_one_host(t);
  const int doomed = host_mates(t).back() == t.size() - 1 ? 1 : 0;
  std::vector<int> fates(t.size());
  SETUP_MPI(t, MPI_Allgather(&doomed, 1, MPI_INT, fates.data(), 1, MPI_INT, MPI_COMM_WORLD));
  RankSet victims;
  for (int rank = 0; rank < t.size(); ++rank) {
    if (fates[rank] != 0) victims.add(rank);
  }
  lose(t, victims);
}

// The higher rank dies first, so the order of the deaths differs from the order of the ranks.
void in_sequence(Context& t) {
  const std::vector<Communicator> teams = new_worlds(t, 2);
  const Communicator& stepwise = teams[0];  // acknowledges each death as it comes
  const Communicator& belated = teams[1];   // acknowledges them one by one at the end
  Ranks dead;
  for (const int victim : {t.size() - 1, 0}) {
    const auto scope = t.scope(fmt::format("after the death of rank {}", victim));
    const int earlier = static_cast<int>(dead.size());
    kill(t, {victim});
    dead.push_back(victim);
    for (const Communicator& team : teams) {
      notice(t, team, {victim});
      t.equal("the world ranks in the group of MPIX_Comm_get_failed, in order",
              failed_ranks(t, team.comm), dead);
    }
    check_ack(t, stepwise.comm, 0, earlier);
    check_agree(t, stepwise, MPIX_ERR_PROC_FAILED);
    check_ack(t, stepwise.comm, t.size(), earlier + 1);
    check_agree(t, stepwise, MPI_SUCCESS);
  }

  const auto scope = t.scope("acknowledging two deaths one by one");
  check_ack(t, belated.comm, 0, 0);
  check_ack(t, belated.comm, 1, 1);
  check_agree(t, belated, MPIX_ERR_PROC_FAILED);
  check_ack(t, belated.comm, 2, 2);
  check_ack(t, belated.comm, 1, 2);
  check_agree(t, belated, MPI_SUCCESS);
  check_shrink(t, belated);
}

// A third of the ranks goes at a time, from alternate ends, which keeps a large job quick.
void down_to_one(Context& t) {
  Communicator team = new_world(t);
  for (bool from_front = true; team.local.size() > 1; from_front = !from_front) {
    const auto scope = t.scope(fmt::format("from {} ranks", team.local.size()));
    Ranks doomed = team.local;
    if (!from_front) std::ranges::reverse(doomed);
    doomed.resize(std::max<std::size_t>(1, doomed.size() / 3));
    const RankSet victims = RankSet::of(doomed);
    kill(t, victims);
    notice(t, team, victims);
    team = check_recovery(t, team);
  }
}

}  // namespace

Cases victim_cases() {
  Cases cases;
  const auto add = [&](const char* id, int ranks, const std::string& event, void (*run)(Context&)) {
    cases.push_back({.id = id,
                     .claim = "When " + event +
                              ", the survivors see exactly that, acknowledge it, agree, shrink "
                              "and reduce.",
                     .source = source::kAgree,
                     .needs = {.ranks = ranks},
                     .effect = Effect::kills,
                     .run = run});
  };
  add("ulfm.death.first", 2, "the first rank is killed", [](Context& t) { lose(t, {0}); });
  add("ulfm.death.middle", 3, "a middle rank is killed",
      [](Context& t) { lose(t, {t.size() / 2}); });
  add("ulfm.death.last", 2, "the last rank is killed", [](Context& t) { lose(t, {t.size() - 1}); });
  add("ulfm.death.two_at_once", 3, "two ranks are killed at once",
      [](Context& t) { lose(t, {0, t.size() / 2}); });
  add("ulfm.death.in_sequence", 3, "two ranks are killed one after the other", in_sequence);
  add("ulfm.death.down_to_one", 2, "ranks are killed until one is left", down_to_one);
  add("ulfm.death.host", 2, "all ranks of one host are killed", lose_host);
  return cases;
}

}  // namespace commtest::suites::ulfm
