// Calls that cannot succeed. The standard names their error classes, but no time by which a library
// must give up, and lets a launcher end the job. So only success fails.

#include <algorithm>
#include <array>

#include "core/mpi/checks.hpp"
#include "suites/spawn/port.hpp"
#include "suites/spawn/topics.hpp"

namespace commtest::suites::spawn {
namespace {

constexpr double kPatienceSeconds = 0.5;  // --thorough makes it ten times that

void expect_refusal(Context& t, const char* function, int observed, int expected) {
  const harness::Symptom symptom = harness::mismatch(
      ProblemKind::wrong_error, mpi::class_name(expected), mpi::class_name(observed));
  if (t.check(observed != MPI_SUCCESS, function, symptom))
    t.warn_unless(observed == expected, function, symptom);
}

void connect_to_closed_port(Context& t) {
  need_ports(t);
  const std::string port = open_port(t, MPI_COMM_WORLD, 0);
  close_port(t, MPI_COMM_WORLD, 0, port);
  SETUP_MPI(t, MPI_Barrier(MPI_COMM_WORLD));
  if (t.rank() != 1) return;
  mpi::Info info;
  SETUP_MPI(t, MPI_Info_create(info.address()));
  SETUP_MPI(t, MPI_Info_set(info, "timeout", "1"));
  MPI_Comm inter = MPI_COMM_NULL;
  expect_refusal(t, "MPI_Comm_connect",
                 TRY_MPI(t, MPI_Comm_connect(port.c_str(), info, 0, MPI_COMM_SELF, &inter)),
                 MPI_ERR_PORT);
}

void spawn_missing_program(Context& t) {
  std::array<int, 2> codes = {MPI_SUCCESS, MPI_SUCCESS};
  MPI_Comm inter = MPI_COMM_NULL;
  expect_refusal(t, "MPI_Comm_spawn",
                 TRY_MPI(t, MPI_Comm_spawn("/dev/null/none", MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0,
                                           MPI_COMM_WORLD, &inter, codes.data())),
                 MPI_ERR_SPAWN);
  t.warn_unless(std::ranges::count(codes, MPI_SUCCESS) == 0, "the error codes of the children",
                {ProblemKind::wrong_error, "have MPI_SUCCESS for a process that did not start"});
}

}  // namespace

harness::Cases refusal_cases() {
  return {
      {.id = "spawn.ports.closed",
       .claim = "MPI_Comm_connect to a port that was closed gives MPI_ERR_PORT.",
       .source = source::kClient,
       .needs = {.ranks = 2},
       .effect = harness::Effect::erroneous,
       .timeout_seconds = kPatienceSeconds,
       .run = connect_to_closed_port},
      {.id = "spawn.programs.missing",
       .claim = "MPI_Comm_spawn of a program that does not exist gives MPI_ERR_SPAWN, and an error "
                "code for each process.",
       .source = source::kSpawn,
       .needs = {.spare_slot = true},
       .effect = harness::Effect::erroneous,
       .timeout_seconds = kPatienceSeconds,
       .run = spawn_missing_program}};
}

}  // namespace commtest::suites::spawn
