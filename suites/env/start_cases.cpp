// The beginning and the end of MPI in a process.

#include <unistd.h>

#include <array>
#include <numeric>
#include <vector>

#include "core/mpi/comms.hpp"
#include "core/mpi/start.hpp"
#include "suites/env/topics.hpp"

namespace commtest::suites::env {
namespace {

void expect_phase(Context& t, const char* when, bool is_initialised, bool is_finalised) {
  const auto scope = t.scope(when, {{"when", when}});
  int flag = -1;
  if (CHECK_MPI(t, MPI_Initialized(&flag)))
    expect(t, "MPI_Initialized", "flag", flag != 0, is_initialised);
  flag = -1;
  if (CHECK_MPI(t, MPI_Finalized(&flag)))
    expect(t, "MPI_Finalized", "flag", flag != 0, is_finalised);
}

std::string versions(Context& t) {
  int version = -1;
  int subversion = -1;
  CHECK_MPI(t, MPI_Get_version(&version, &subversion));
  std::string text(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  CHECK_MPI(t, MPI_Get_library_version(text.data(), &length));
  return fmt::format("{}.{} of {}", version, subversion,
                     text.substr(0, text.find_first_of('\n')).c_str());
}

void expect_fatal_errors(Context& t, MPI_Comm comm, const char* name) {
  const auto scope = t.on("comm", name);
  mpi::Errhandler handler;
  CHECK_MPI(t, MPI_Comm_get_errhandler(comm, handler.address()));
  // A launcher can be told to set another.
  t.warn_unless(handler.get() == MPI_ERRORS_ARE_FATAL, "the first error handler",
                {ProblemKind::wrong_handle, "is not MPI_ERRORS_ARE_FATAL"});
}

void life_of_mpi(Context& t) {
  expect_phase(t, "before MPI_Init", false, false);
  const std::string before = versions(t);

  std::array<std::string, 3> words = {"commtest", "one word", ""};
  std::array<char*, 4> pointers = {words[0].data(), words[1].data(), words[2].data()};
  int argc = 3;
  char** argv = pointers.data();
  if (!CHECK_MPI(t, MPI_Init(&argc, &argv))) return;
  // It may take out arguments that are its own, and these are not.
  t.warn_unless(argc == 3 && argv[1] == std::string("one word"), "MPI_Init",
                {ProblemKind::wrong_value, "changes the program's own arguments"});
  expect_phase(t, "after MPI_Init", true, false);
  expect_fatal_errors(t, MPI_COMM_WORLD, "MPI_COMM_WORLD");
  expect_fatal_errors(t, MPI_COMM_SELF, "MPI_COMM_SELF");
  mpi::let_errors_return();
  expect(t, "MPI_Init", "size of MPI_COMM_WORLD", mpi::size_of(MPI_COMM_WORLD), t.size());
  expect(t, "MPI_Init", "size of MPI_COMM_SELF", mpi::size_of(MPI_COMM_SELF), 1);
  expect(t, "MPI_Get_version", "version after MPI_Init", versions(t), before);

  if (!CHECK_MPI(t, MPI_Finalize())) return;
  expect_phase(t, "after MPI_Finalize", true, true);
  expect(t, "MPI_Get_version", "version after MPI_Finalize", versions(t), before);
}

// The even ranks enter MPI_Finalize before their receivers have asked for anything.
void finalize_delivers(Context& t) {
  constexpr int kInts = 100'000;
  constexpr useconds_t kDelay = 20'000;
  const int peer = t.rank() ^ 1;
  std::vector<int> sent(kInts);
  std::iota(sent.begin(), sent.end(), t.rank() / 2);
  // It is never detached, so it must outlive the case if that is left early.
  static std::vector<char> memory(sizeof(int) * kInts + 2UL * MPI_BSEND_OVERHEAD);
  if (peer < t.size() && t.rank() < peer) {
    SETUP_MPI(t, MPI_Buffer_attach(memory.data(), static_cast<int>(memory.size())));
    SETUP_MPI(t, MPI_Bsend(sent.data(), kInts, MPI_INT, peer, 0, MPI_COMM_WORLD));
  } else if (peer < t.size()) {
    usleep(kDelay);
    std::vector<int> arrived(kInts);
    CHECK_MPI(t,
              MPI_Recv(arrived.data(), kInts, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    t.check(arrived == sent, "the message that was buffered at MPI_Finalize",
            {ProblemKind::wrong_value, "does not arrive as it was sent"});
  }
  CHECK_MPI(t, MPI_Finalize());
  std::ranges::fill(memory, 0);
}

}  // namespace

harness::Cases start_cases() {
  return {{.id = "env.start.phases",
           .claim = "MPI_Initialized, MPI_Finalized and the versions are right before MPI_Init, "
                    "after it, and after MPI_Finalize.",
           .source = "The World Model",
           .needs = {.start = harness::Start::none},
           .run = life_of_mpi},
          {.id = "env.start.finalize_delivers",
           .claim = "A message that is still in the attached buffer at MPI_Finalize arrives.",
           .source = "Finalizing MPI",
           .needs = {.ranks = 2},
           .effect = harness::Effect::finalizes,
           .run = finalize_delivers}};
}

}  // namespace commtest::suites::env
