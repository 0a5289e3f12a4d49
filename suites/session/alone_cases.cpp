// Sessions in a process that has not called MPI_Init.

#include <algorithm>

#include "core/mpi/library.hpp"
#include "core/mpi/start.hpp"
#include "core/mpi/yielding.hpp"
#include "suites/kit/info.hpp"
#include "suites/session/topics.hpp"

namespace commtest::suites::session {
namespace {

// There is no world to ask whether the ranks share cores.
constexpr mpi::Yielding::Always kUnasked;

void expect_world_model(Context& t, const char* when, bool is_initialised, bool is_finalised) {
  const auto scope = t.scope(when, {{"when", when}});
  int flag = -1;
  if (CHECK_MPI(t, MPI_Initialized(&flag)))
    expect(t, "MPI_Initialized", "flag", flag != 0, is_initialised);
  if (CHECK_MPI(t, MPI_Finalized(&flag)))
    expect(t, "MPI_Finalized", "flag", flag != 0, is_finalised);
}

void rules_hold_alone(Context& t, const Rules& rules) {
  const Session session(t);
  const mpi::Yielding yielding(kUnasked);
  expect_world_model(t, "in a session", false, false);
  for (const Rule& rule : rules) {
    if (std::ranges::all_of(rule.symbols, mpi::has_symbol)) rule.run(t, session);
  }
}

void sessions_follow_each_other(Context& t) {
  std::optional<mpi::Yielding> yielding;
  {
    const Session first(t);
    yielding.emplace(kUnasked);
    first.expect_traffic("first");
  }
  expect_world_model(t, "after the last session", false, false);
  t.trial({"MPI_Session_init", {{"when", "after the last session"}}}, [&] {
    for (const char* tag : {"second", "third"}) Session(t).expect_traffic(tag);
  });
}

void session_outlives_world(Context& t) {
  const kit::Entries hints = {{"thread_level", "MPI_THREAD_SINGLE"}, {"commtest", "before"}};
  mpi::Info info = kit::make_info(t, hints);
  Session session(t, info);
  const mpi::Yielding yielding(kUnasked);
  mpi::Comm comm = session.communicator(session.everyone(), "before");
  if (!CHECK_MPI(t, MPI_Init(nullptr, nullptr))) return;
  mpi::let_errors_return();
  expect_world_model(t, "after MPI_Init in a session", true, false);
  int sum = 1;
  CHECK_MPI(t, MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
  expect(t, "MPI_Allreduce", "sum", sum, t.size());
  session.expect_peers("MPI_Init", comm, session.everyone());
  if (!CHECK_MPI(t, MPI_Finalize())) return;
  expect_world_model(t, "after MPI_Finalize in a session", true, true);
  session.expect_peers("MPI_Finalize", comm, session.everyone());
  session.expect_traffic("after");
  CHECK_MPI(t, MPI_Comm_free(comm.address()));
  session.finalize();
  kit::expect_entries(t, "an info object from before the first session", kit::entries_of(t, info),
                      hints);
  CHECK_MPI(t, MPI_Info_free(info.address()));
}

}  // namespace

harness::Cases alone_cases(const Rules& rules) {
  const char* const source = "The Sessions Model";
  const harness::Needs needs = {.start = harness::Start::none};
  return {{.id = "session.alone.rules",
           .claim = "All that the cases above claim also holds without MPI_Init, as far as the "
                    "library has the calls.",
           .source = source,
           .needs = needs,
           .run = [rules](Context& t) { rules_hold_alone(t, rules); }},
          {.id = "session.alone.in_turn",
           .claim = "A session can begin after all earlier ones have ended.",
           .source = source,
           .needs = needs,
           .run = sessions_follow_each_other},
          {.id = "session.alone.around_world",
           .claim = "A session goes on through MPI_Init and MPI_Finalize, and an info object from "
                    "before it outlives it.",
           .source = source,
           .needs = needs,
           .run = session_outlives_world}};
}

}  // namespace commtest::suites::session
