// Replacing a dead rank by a new process.
#include <csignal>

#include "core/harness/worker_command.hpp"
#include "core/mpi/comms.hpp"
#include "core/mpi/library.hpp"
#include "suites/ulfm/judge.hpp"
#include "suites/ulfm/suite.hpp"

namespace commtest::suites::ulfm {
namespace {

// run_replacement() makes the matching calls.
void respawn(Context& t) {
  skip_on_one_host(t);  // where there may be no network, and nothing else reaches a new process
  const Communicator team = new_world(t);
  const RankSet victims = {t.size() - 1};
  kill(t, victims);
  notice(t, team, victims);
  const Communicator shrunk = check_shrink(t, team);

  std::vector<std::string> words =
      harness::WorkerCommand{harness::WorkerRole::replacement, mpi::identify_library().path}
          .words();
  const std::string program = words.front();
  std::vector<char*> pointers(words.size());
  for (std::size_t i = 1; i < words.size(); ++i) pointers[i - 1] = words[i].data();
  char** const arguments = pointers.data();
  mpi::Comm inter;
  mpi::Comm whole;
  if (!CHECK_MPI(t, MPI_Comm_spawn(program.c_str(), arguments, 1, MPI_INFO_NULL, 0, shrunk.comm,
                                   inter.address(), MPI_ERRCODES_IGNORE)) ||
      !CHECK_MPI(t, MPI_Intercomm_merge(inter, 0, whole.address()))) {
    return;
  }
  t.equal("the size with the replacement", mpi::size_of(whole), t.size());
  t.equal("the rank beside the replacement", mpi::rank_in(whole), t.rank());
  check_failed(t, whole, {});

  const int rank = t.rank();
  int sum = 0;
  CHECK_MPI(t, MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, whole));
  t.equal("the sum of MPI_Allreduce", sum, t.size() * (t.size() - 1) / 2);
  int flag = static_cast<int>(flag_of(rank, 0));
  CHECK_MPI(t, MPIX_Comm_agree(whole, &flag));
  check_flag(t, "MPIX_Comm_agree", flag, and_of_flags(team.local, 0));
  whole.reset();
  CHECK_MPI(t, MPI_Comm_disconnect(inter.address()));
}

}  // namespace

// Errors are fatal here, which the survivors then see as a failure of their own calls.
int run_replacement() {
  std::signal(SIGPIPE, SIG_IGN);
  MPI_Init(nullptr, nullptr);
  MPI_Comm parent = MPI_COMM_NULL;
  MPI_Comm_get_parent(&parent);
  mpi::Comm whole;
  MPI_Intercomm_merge(parent, 1, whole.address());
  const int rank = mpi::rank_in(whole);
  int sum = 0;
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, whole);
  int flag = static_cast<int>(flag_of(rank, 0));
  MPIX_Comm_agree(whole, &flag);
  whole.reset();
  MPI_Comm_disconnect(&parent);
  return MPI_Finalize();
}

Cases respawn_cases() {
  return {{.id = "ulfm.recovery.respawn",
           .claim = "Survivors can shrink, spawn a replacement and merge back to their old size.",
           .source = source::kOverview,
           .needs = {.ranks = 2, .spare_slot = true},
           .effect = Effect::kills,
           .run = respawn}};
}

}  // namespace commtest::suites::ulfm
