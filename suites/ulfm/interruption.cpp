// Deaths in the middle of a call: a timer kills the victim while all ranks repeat a workload.
#include <algorithm>
#include <numeric>
#include <random>

#include "core/mpi/comms.hpp"
#include "suites/ulfm/judge.hpp"
#include "suites/ulfm/operations.hpp"

namespace commtest::suites::ulfm {
namespace {

constexpr int kLongestDelay = 5000;  // microseconds
constexpr int kChaosRounds = 3;

struct Progress {
  const Communicator& team;
  int step = 0;
  std::string history;  // what has to be the same on all survivors
  std::vector<int> out = std::vector<int>(kLargeCount);
  std::vector<int> in = std::vector<int>(kLargeCount);
};

// One step yields its error class. If that is MPI_SUCCESS, the result must be right.
struct Workload {
  const char* name;
  int (*step)(Context&, Progress&);
  bool uniform;  // all survivors leave it at the same step, with no need to revoke
};

int allreduce_step(Context& t, Progress& p) {
  const Ranks& ranks = p.team.local;
  p.out[0] = t.rank() + p.step;
  const int ending =
      TRY_MPI(t, MPI_Allreduce(p.out.data(), p.in.data(), 1, MPI_INT, MPI_SUM, p.team.comm));
  if (ending == MPI_SUCCESS) {
    t.equal("the sum of an interrupted MPI_Allreduce", p.in[0],
            std::accumulate(ranks.begin(), ranks.end(), p.step * static_cast<int>(ranks.size())),
            "recvbuf");
  }
  return ending;
}

int broadcast_step(Context& t, Progress& p) {
  const int root = p.step % static_cast<int>(p.team.local.size());
  p.in[0] = p.team.local[root] == t.rank() ? p.step : -1;
  const int ending = TRY_MPI(t, MPI_Bcast(p.in.data(), 1, MPI_INT, root, p.team.comm));
  if (ending == MPI_SUCCESS)
    t.equal("the value of an interrupted MPI_Bcast", p.in[0], p.step, "buffer");
  return ending;
}

int transfer_step(Context& t, Progress& p) {
  const int source = neighbour(t, p.team.local, -1);
  const int from = p.team.address_of(source);
  const int to = p.team.address_of(neighbour(t, p.team.local, 1));
  std::ranges::fill(p.out, t.rank() + p.step);
  MPI_Request receive = MPI_REQUEST_NULL;
  int ending =
      TRY_MPI(t, MPI_Irecv(p.in.data(), kLargeCount, MPI_INT, from, 0, p.team.comm, &receive));
  if (ending != MPI_SUCCESS) return ending;
  const int sent = TRY_MPI(t, MPI_Send(p.out.data(), kLargeCount, MPI_INT, to, 0, p.team.comm));
  if (sent != MPI_SUCCESS) CHECK_MPI(t, MPIX_Comm_revoke(p.team.comm));
  ending = TRY_MPI(t, MPI_Wait(&receive, MPI_STATUS_IGNORE));
  if (ending != MPI_SUCCESS) return ending;
  t.check(std::ranges::count(p.in, source + p.step) == kLargeCount, "a message of 256 KiB",
          {ProblemKind::wrong_value, "its receive succeeded, but it is damaged"});
  return sent;
}

// A victim that dies inside the agreement may or may not have contributed.
int agree_step(Context& t, Progress& p) {
  int flag = static_cast<int>(flag_of(t.rank(), p.step));
  const int ending = TRY_MPI(t, MPIX_Comm_agree(p.team.comm, &flag));
  const unsigned of_all = and_of_flags(p.team.local, p.step);
  const unsigned of_survivors = and_of_flags(without(p.team.local, t.victims()), p.step);
  const unsigned open_bits = ending == MPI_SUCCESS ? 0 : of_survivors & ~of_all;
  check_flag(t, "MPIX_Comm_agree", flag, of_all | (static_cast<unsigned>(flag) & open_bits));
  if (ending != MPI_SUCCESS) p.history += fmt::format("step {} gave {:#010x}", p.step, flag + 0U);
  return ending;
}

int dup_step(Context& t, Progress& p) {
  MPI_Comm copy = MPI_COMM_NULL;
  const int ending = TRY_MPI(t, MPI_Comm_dup(p.team.comm, &copy));
  if (ending != MPI_SUCCESS) return ending;
  t.equal("the world ranks in the duplicate", local_ranks(t, mpi::Comm(copy)), p.team.local);
  // A duplicate need not involve the victim, so it alone might never end the loop.
  return allreduce_step(t, p);
}

// Shrinking never reports a death and may keep a rank that dies meanwhile, so an agreement follows.
int shrink_step(Context& t, Progress& p) {
  mpi::Comm shrunk;
  if (CHECK_MPI(t, MPIX_Comm_shrink(p.team.comm, shrunk.address()))) {
    const Ranks members = local_ranks(t, shrunk);
    t.equal("the survivors in the shrunk communicator", without(members, t.victims()),
            without(p.team.local, t.victims()));
    if (members != p.team.local) p.history += "shrunk to " + harness::show(members) + ", ";
  }
  return agree_step(t, p);
}

constexpr Workload kAllreduce = {"MPI_Allreduce", allreduce_step, false};
constexpr Workload kBroadcast = {"MPI_Bcast", broadcast_step, false};
constexpr Workload kTransfer = {"large transfers", transfer_step, false};
constexpr Workload kAgree = {"MPIX_Comm_agree", agree_step, true};
constexpr Workload kDup = {"MPI_Comm_dup", dup_step, false};
constexpr Workload kShrink = {"MPIX_Comm_shrink", shrink_step, true};

struct Interruption {
  Workload workload;
  RankSet victims;
  int delay_microseconds;

  std::string text() const {
    return fmt::format("{} killed {} us into {}", victims.phrase(), delay_microseconds,
                       workload.name);
  }
};

// Collective. Yields the communicator of the survivors.
Communicator survive(Context& t, const Communicator& team, const Interruption& interruption) {
  const auto scope = t.scope(interruption.text());
  const Workload& workload = interruption.workload;
  Progress progress{team};
  const bool doomed = interruption.victims.contains(t.rank());
  warm_up(t, team);
  report_to(t, interruption.victims);
  t.order_deaths(interruption.victims);
  if (doomed) t.die_after(interruption.delay_microseconds);

  int ending = MPI_SUCCESS;
  while ((ending = workload.step(t, progress)) == MPI_SUCCESS) ++progress.step;
  if (doomed) t.die();  // another victim's timer was quicker

  if (workload.uniform) {
    check_one_of(t, workload.name, ending, {MPIX_ERR_PROC_FAILED});
    t.same_everywhere("the outcome with " + interruption.text(), progress.history);
  } else {
    check_one_of(t, workload.name, ending, {MPIX_ERR_PROC_FAILED, MPIX_ERR_REVOKED});
    CHECK_MPI(t, MPIX_Comm_revoke(team.comm));
  }
  notice_in_world(t, interruption.victims);
  return check_recovery(t, team);
}

// The engine's output is the same on every platform; that of std's distributions is not.
std::vector<Interruption> draw_interruptions(std::uint64_t seed, int ranks) {
  constexpr Workload kWorkloads[] = {kAllreduce, kBroadcast, kAgree};
  std::mt19937_64 engine(seed);
  const auto below = [&](std::size_t limit) { return static_cast<int>(engine() % limit); };
  std::vector<Interruption> interruptions;
  RankSet alive = RankSet::all(ranks);
  while (alive.size() > 1 && interruptions.size() < kChaosRounds) {
    Interruption interruption{
        kWorkloads[below(std::size(kWorkloads))], {}, 1 + below(kLongestDelay)};
    for (int count = 1 + below(std::min(2, alive.size() - 1)); count > 0; --count) {
      interruption.victims.add(alive.at(below(alive.size())));
      alive = alive.without(interruption.victims);
    }
    interruptions.push_back(interruption);
  }
  return interruptions;
}

void chaos(Context& t) {
  const std::vector<Interruption> interruptions = draw_interruptions(t.settings().seed, t.size());
  std::string plan;
  for (const Interruption& interruption : interruptions)
    plan += (plan.empty() ? "" : "; ") + interruption.text();
  t.note("seed", std::to_string(t.settings().seed));
  t.note("plan", plan);
  Communicator team = new_world(t);
  for (const Interruption& interruption : interruptions) team = survive(t, team, interruption);
}

}  // namespace

Cases interruption_cases() {
  Cases cases;
  const auto add = [&](const char* id, const char* claim, std::function<void(Context&)> run) {
    cases.push_back({.id = id,
                     .claim = claim,
                     .source = source::kOverview,
                     .needs = {.ranks = 2},
                     .effect = Effect::kills,
                     .run = std::move(run)});
  };
  const auto inside = [](const Workload& workload) {
    return [workload](Context& t) {
      survive(t, new_world(t), {workload, {t.size() / 2}, kLongestDelay / 2});
    };
  };
  add("ulfm.inside.allreduce",
      "A death inside MPI_Allreduce gives an error or the right sum, and the survivors recover.",
      inside(kAllreduce));
  add("ulfm.inside.transfer",
      "A death inside a large transfer gives an error or the whole message, and the survivors "
      "recover.",
      inside(kTransfer));
  add("ulfm.inside.agree",
      "A death inside an agreement gives all survivors one flag and one error at the same call.",
      inside(kAgree));
  add("ulfm.inside.dup",
      "A death inside MPI_Comm_dup gives an error or a whole duplicate, and the survivors recover.",
      inside(kDup));
  add("ulfm.inside.shrink",
      "A death inside MPIX_Comm_shrink gives no error, and all survivors get the same group.",
      inside(kShrink));
  add("ulfm.chaos.seeded",
      "The survivors recover from victims, workloads and moments that are drawn from --seed.",
      chaos);
  return cases;
}

}  // namespace commtest::suites::ulfm
