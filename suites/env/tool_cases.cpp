// The tool interface in use. It is local and costly to start, so only rank 0 tries it.

#include <algorithm>
#include <cstring>
#include <set>

#include "core/mpi/start.hpp"
#include "suites/env/tool.hpp"
#include "suites/env/topics.hpp"

namespace commtest::suites::env {
namespace {

// Open MPI copies a string whole, whatever count it has announced.
constexpr std::size_t kRoomForValue = 1 << 20;

bool start_tool(Context& t) {
  int provided = -1;
  return CHECK_TOOL(t, MPI_T_init_thread(MPI_THREAD_SINGLE, &provided), MPI_SUCCESS) &&
         t.check(provided >= MPI_THREAD_SINGLE && provided <= MPI_THREAD_MULTIPLE,
                 "MPI_T_init_thread", {ProblemKind::wrong_value, "gives no thread level"});
}

void expect_tool(Context& t, const char* when) {
  const auto scope = t.scope(when, {{"when", when}});
  int count = 0;
  CHECK_TOOL(t, MPI_T_cvar_get_num(&count), MPI_SUCCESS);
}

void tool_has_own_life(Context& t) {
  const bool tries = t.rank() == 0;
  if (tries) {
    start_tool(t);
    int provided = 0;  // a second start only counts
    CHECK_TOOL(t, MPI_T_init_thread(MPI_THREAD_SINGLE, &provided), MPI_SUCCESS);
    CHECK_TOOL(t, MPI_T_finalize(), MPI_SUCCESS);
    expect_tool(t, "after two starts and one MPI_T_finalize");
  }
  if (!CHECK_MPI(t, MPI_Init(nullptr, nullptr))) return;
  mpi::let_errors_return();
  int sum = 1;
  CHECK_MPI(t, MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
  expect(t, "MPI_Allreduce", "sum", sum, t.size());
  CHECK_MPI(t, MPI_Finalize());
  if (!tries) return;
  expect_tool(t, "after MPI_Finalize");
  CHECK_TOOL(t, MPI_T_finalize(), MPI_SUCCESS);
  CHECK_TOOL(t, MPI_T_finalize(), MPI_T_ERR_NOT_INITIALIZED);
}

// Only variables of one int are written, and then set back.
void try_control_variable(Context& t, const ToolVariable& variable, std::vector<char>& value) {
  const auto scope = t.with("name", variable.name);
  MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
  int count = -1;
  if (!CHECK_TOOL(t, MPI_T_cvar_handle_alloc(variable.index, nullptr, &handle, &count),
                  MPI_SUCCESS) ||
      !t.check(handle != MPI_T_CVAR_HANDLE_NULL && count > 0, "MPI_T_cvar_handle_alloc",
               {ProblemKind::wrong_handle, "gives no handle, or no count"}))
    return;
  bool is_read = false;
  const auto read_int = [&](int unset) {
    std::memcpy(value.data(), &unset, sizeof unset);
    is_read = CHECK_TOOL(t, MPI_T_cvar_read(handle, value.data()), MPI_SUCCESS);
    std::memcpy(&unset, value.data(), sizeof unset);
    return unset;
  };
  const int before = read_int(-77);
  const bool is_one_int = is_read && variable.type == MPI_INT && count == 1;
  if (is_one_int)
    t.check(before != -77 || read_int(-78) == before, "MPI_T_cvar_read",
            {ProblemKind::unwritten, "writes no value"});
  const bool is_fixed =
      variable.scope == MPI_T_SCOPE_CONSTANT || variable.scope == MPI_T_SCOPE_READONLY;
  if (is_one_int && variable.enumeration == MPI_T_ENUM_NULL &&
      (is_fixed || variable.scope == MPI_T_SCOPE_LOCAL)) {
    const int other = before ^ 1;
    t.entering("MPI_T_cvar_write");
    const int code = MPI_T_cvar_write(handle, &other);
    const bool is_refused = code == MPI_T_ERR_CVAR_SET_NEVER || code == MPI_T_ERR_CVAR_SET_NOT_NOW;
    if (!is_refused)
      check_tool_code(t, "MPI_T_cvar_write", code,
                      is_fixed ? MPI_T_ERR_CVAR_SET_NEVER : MPI_SUCCESS);
    if (code == MPI_SUCCESS) {
      expect(t, "MPI_T_cvar_write", "value", read_int(before), other);
      PMPI_T_cvar_write(handle, &before);
    }
  }
  CHECK_TOOL(t, MPI_T_cvar_handle_free(&handle), MPI_SUCCESS);
  t.check(handle == MPI_T_CVAR_HANDLE_NULL, "MPI_T_cvar_handle_free",
          {ProblemKind::wrong_handle, "does not set the handle to MPI_T_CVAR_HANDLE_NULL"});
}

// Returns whether the library gave a handle for it.
bool try_performance_variable(Context& t, MPI_T_pvar_session session, const ToolVariable& variable,
                              std::vector<char>& value) {
  const auto scope = t.with("name", variable.name);
  MPI_Comm comm = MPI_COMM_WORLD;
  MPI_T_pvar_handle handle = MPI_T_PVAR_HANDLE_NULL;
  int count = -1;
  t.entering("MPI_T_pvar_handle_alloc");
  // That of a component which is not in use may be refused.
  if (MPI_T_pvar_handle_alloc(session, variable.index, &comm, &handle, &count) != MPI_SUCCESS)
    return false;
  if (!t.check(handle != MPI_T_PVAR_HANDLE_NULL && count >= 0, "MPI_T_pvar_handle_alloc",
               {ProblemKind::wrong_handle, "gives no handle, or no count"}))
    return false;
  const int to_start = variable.is_continuous != 0 ? MPI_T_ERR_PVAR_NO_STARTSTOP : MPI_SUCCESS;
  const int to_write = variable.is_read_only != 0 ? MPI_T_ERR_PVAR_NO_WRITE : MPI_SUCCESS;
  CHECK_TOOL(t, MPI_T_pvar_start(session, handle), to_start);
  constexpr char kUnwritten = 0x5a;
  std::fill_n(value.begin(), sizeof(int), kUnwritten);
  if (CHECK_TOOL(t, MPI_T_pvar_read(session, handle, value.data()), MPI_SUCCESS) && count > 0) {
    t.check(std::count(value.begin(), value.begin() + sizeof(int), kUnwritten) < 4,
            "MPI_T_pvar_read", {ProblemKind::unwritten, "writes no value"});
  }
  CHECK_TOOL(t, MPI_T_pvar_write(session, handle, value.data()), to_write);
  CHECK_TOOL(t, MPI_T_pvar_reset(session, handle), to_write);
  t.entering("MPI_T_pvar_readreset");
  const int code = MPI_T_pvar_readreset(session, handle, value.data());
  // One that is neither writable nor atomic may give either code.
  if (code != MPI_T_ERR_PVAR_NO_ATOMIC || variable.is_atomic != 0)
    check_tool_code(t, "MPI_T_pvar_readreset", code, to_write);
  CHECK_TOOL(t, MPI_T_pvar_stop(session, handle), to_start);
  CHECK_TOOL(t, MPI_T_pvar_handle_free(session, &handle), MPI_SUCCESS);
  t.check(handle == MPI_T_PVAR_HANDLE_NULL, "MPI_T_pvar_handle_free",
          {ProblemKind::wrong_handle, "does not set the handle to MPI_T_PVAR_HANDLE_NULL"});
  return true;
}

void try_performance_variables(Context& t, std::vector<char>& value) {
  MPI_T_pvar_session session = MPI_T_PVAR_SESSION_NULL;
  if (!CHECK_TOOL(t, MPI_T_pvar_session_create(&session), MPI_SUCCESS) ||
      !t.check(session != MPI_T_PVAR_SESSION_NULL, "MPI_T_pvar_session_create",
               {ProblemKind::wrong_handle, "gives no session"}))
    return;
  std::set<bool> answers;
  for (const ToolVariable& variable : performance_variables(t)) {
    if (variable.binding == MPI_T_BIND_NO_OBJECT || variable.binding == MPI_T_BIND_MPI_COMM)
      answers.insert(try_performance_variable(t, session, variable, value));
  }
  t.check(answers != std::set{false}, "MPI_T_pvar_handle_alloc",
          {ProblemKind::wrong_error, "refuses every variable that the library lists"});
  CHECK_TOOL(t, MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES), MPI_SUCCESS);
  CHECK_TOOL(t, MPI_T_pvar_reset(session, MPI_T_PVAR_ALL_HANDLES), MPI_SUCCESS);
  CHECK_TOOL(t, MPI_T_pvar_stop(session, MPI_T_PVAR_ALL_HANDLES), MPI_SUCCESS);
  CHECK_TOOL(t, MPI_T_pvar_session_free(&session), MPI_SUCCESS);
  t.check(session == MPI_T_PVAR_SESSION_NULL, "MPI_T_pvar_session_free",
          {ProblemKind::wrong_handle, "does not set the handle to MPI_T_PVAR_SESSION_NULL"});
}

void tool_trial(Context& t, const char* function, const std::function<void()>& body) {
  t.trial({function}, [&] {
    if (t.rank() == 0) body();
  });
}

void with_tool(Context& t, const std::function<void()>& body) {
  if (t.rank() == 0) start_tool(t);
  body();
  if (t.rank() == 0) CHECK_TOOL(t, MPI_T_finalize(), MPI_SUCCESS);
}

void variables_work(Context& t) {
  std::vector<char> value(kRoomForValue);
  with_tool(t, [&] {
    tool_trial(t, "MPI_T_category_get_info", [&] { check_categories(t); });
    tool_trial(t, "MPI_T_pvar_handle_alloc", [&] { try_performance_variables(t, value); });
    tool_trial(t, "MPI_T_cvar_handle_alloc", [&] {
      for (const ToolVariable& variable : control_variables(t)) {
        if (variable.binding == MPI_T_BIND_NO_OBJECT) try_control_variable(t, variable, value);
      }
    });
  });
}

void events_are_listed(Context& t) {
  with_tool(t, [&] { tool_trial(t, "MPI_T_event_get_info", [&] { check_events(t); }); });
}

}  // namespace

harness::Cases tool_cases() {
  const char* const source = "The MPI Tool Information Interface";
  return {
      {.id = "env.tool.lifetime",
       .claim = "The tool interface counts its starts, and works before MPI_Init and after "
                "MPI_Finalize.",
       .source = source,
       .needs = {.start = harness::Start::none},
       .run = tool_has_own_life},
      {.id = "env.tool.variables",
       .claim = "Each variable and category that the tool interface lists is found by its name, "
                "and can be read and written as it says.",
       .source = source,
       .effect = harness::Effect::risky,
       .run = variables_work},
      {.id = "env.tool.events",
       .claim = "Each event and source that it lists has a name.",
       .source = source,
       .needs = {.symbols = {"MPI_T_event_get_num", "MPI_T_event_get_info", "MPI_T_event_get_index",
                             "MPI_T_source_get_num", "MPI_T_source_get_info",
                             "MPI_T_category_get_num_events", "MPI_T_category_get_events"}},
       .effect = harness::Effect::risky,
       .run = events_are_listed}};
}

}  // namespace commtest::suites::env
