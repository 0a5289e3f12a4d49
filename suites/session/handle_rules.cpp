// What a session has of its own: hints, an error handler and a buffer.

#include <array>
#include <optional>

#include "suites/kit/info.hpp"
#include "suites/kit/round_trip.hpp"
#include "suites/kit/send_buffer.hpp"
#include "suites/session/topics.hpp"

namespace commtest::suites::session {
namespace {

void hints_come_back(Context& t, const Session& /*session*/) {
  constexpr std::array kLevels = {"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED",
                                  "MPI_THREAD_SERIALIZED", "MPI_THREAD_MULTIPLE"};
  for (const char* level : {kLevels.front(), kLevels.back()}) {
    t.trial({"MPI_Session_get_info", {{"thread_level", level}}}, [&] {
      // The library must have taken what it needs of the info object.
      const Session session(
          t, kit::make_info(t, {{"thread_level", level}, {"commtest_unknown", "1"}}));
      for (int turn = 0; turn < 2; ++turn) {
        mpi::Info info;
        if (!CHECK_MPI(t, MPI_Session_get_info(session, info.address())) ||
            !t.check(!info.is_null(), "MPI_Session_get_info",
                     {ProblemKind::wrong_handle, "gives MPI_INFO_NULL"}))
          return;
        const kit::Entries hints = kit::entries_of(t, info);
        t.check(!hints.contains("commtest_later"), "MPI_Session_get_info",
                {ProblemKind::stray_write, "gives no new info object"});
        // It may be any level, as that of MPI_Init_thread.
        if (const auto given = kit::lookup(hints, "thread_level")) {
          t.check(std::ranges::count(kLevels, *given) == 1, "MPI_Session_get_info",
                  harness::shown_by(ProblemKind::wrong_value, "gives no level of thread support",
                                    "", "the name of a level", *given)
                      .about("thread_level"));
        }
        CHECK_SYNC_MPI(t, MPI_Info_set(info, "commtest_later", "1"));
      }
    });
  }
}

struct SessionError {
  MPI_Session session;
  int code;
};
std::vector<SessionError> session_errors;

void note_session_error(MPI_Session* session, int* code, ...) {
  session_errors.push_back({*session, *code});
}

const char* name_of(MPI_Errhandler handler) {
  if (handler == MPI_ERRHANDLER_NULL) return "MPI_ERRHANDLER_NULL";
  if (handler == MPI_ERRORS_RETURN) return "MPI_ERRORS_RETURN";
  return handler == MPI_ERRORS_ARE_FATAL ? "MPI_ERRORS_ARE_FATAL" : "a handler of the program";
}

void expect_handler(Context& t, const Session& session, MPI_Errhandler expected) {
  const bool is_called = expected != MPI_ERRORS_RETURN;
  mpi::Errhandler found;
  CHECK_MPI(t, MPI_Session_get_errhandler(session, found.address()));
  t.check(found.get() == expected, "MPI_Session_get_errhandler",
          harness::shown_by(ProblemKind::wrong_handle,
                            "gives another handler than the session was given", "",
                            name_of(expected), name_of(found.get())));
  session_errors.clear();
  CHECK_MPI(t, MPI_Session_call_errhandler(session, MPI_ERR_QUOTA));
  if (!expect(t, "MPI_Session_call_errhandler", "number of calls of the handler",
              session_errors.size(), is_called ? 1 : 0, ProblemKind::wrong_callback) ||
      !is_called)
    return;
  t.check(session_errors.front().session == session && session_errors.front().code == MPI_ERR_QUOTA,
          "MPI_Session_call_errhandler",
          {ProblemKind::wrong_callback, "gives the handler another session or code"});
}

void errors_reach_own_handler(Context& t, const Session& /*session*/) {
  for (const bool at_start : {true, false}) {
    t.trial(
        {"MPI_Session_call_errhandler",
         {{"set_by", at_start ? "MPI_Session_init" : "MPI_Session_set_errhandler"}}},
        [&] {
          mpi::Errhandler handler;
          if (!CHECK_MPI(t, MPI_Session_create_errhandler(note_session_error, handler.address())) ||
              !t.check(!handler.is_null(), "MPI_Session_create_errhandler",
                       {ProblemKind::wrong_handle, "gives MPI_ERRHANDLER_NULL"}))
            return;
          const MPI_Errhandler own =
              handler;  // NOLINT(misc-misplaced-const): the handle is what is constant
          const Session other(t, MPI_INFO_NULL, at_start ? MPI_ERRORS_RETURN : own);
          if (!at_start) CHECK_MPI(t, MPI_Session_set_errhandler(other, MPI_ERRORS_RETURN));
          const Session session(t, MPI_INFO_NULL, at_start ? own : MPI_ERRORS_RETURN);
          if (!at_start) CHECK_MPI(t, MPI_Session_set_errhandler(session, own));
          // The session keeps it.
          CHECK_MPI(t, MPI_Errhandler_free(handler.address()));
          expect_handler(t, session, own);
          expect_handler(t, other, MPI_ERRORS_RETURN);
        });
  }
}

void sessions_are_independent(Context& t, const Session& /*session*/) {
  for (const bool older_ends : {true, false}) {
    t.trial({"MPI_Session_finalize", {{"session", older_ends ? "older" : "newer"}}}, [&] {
      Session older(t);
      Session newer(t);
      t.check(static_cast<MPI_Session>(older) != newer, "MPI_Session_init",
              {ProblemKind::wrong_handle, "gives one handle for two sessions"});
      Session& ending = older_ends ? older : newer;
      const Session& staying = older_ends ? newer : older;
      const std::string tag = older_ends ? "older ends" : "newer ends";
      const mpi::Comm comm = staying.communicator(staying.everyone(), tag + ", before");
      ending.expect_traffic(tag);
      ending.finalize();
      staying.expect_peers("MPI_Session_finalize", comm, staying.everyone());
      staying.expect_traffic(tag + ", after");
    });
  }
}

void session_has_buffer(Context& t, const Session& session) {
  for (const bool large_count : {false, true}) {
    const kit::SendBufferCalls calls = {
        [&](void* buffer, int size) {
          return large_count ? CHECK_MPI(t, MPI_Session_attach_buffer_c(session, buffer, size))
                             : CHECK_MPI(t, MPI_Session_attach_buffer(session, buffer, size));
        },
        [&](void** buffer, MPI_Count* size) {
          if (large_count) return CHECK_MPI(t, MPI_Session_detach_buffer_c(session, buffer, size));
          int small = -1;
          const bool is_detached = CHECK_MPI(t, MPI_Session_detach_buffer(session, buffer, &small));
          *size = small;
          return is_detached;
        },
        [&] { return CHECK_MPI(t, MPI_Session_flush_buffer(session)); },
        [&](MPI_Request* request) {
          return CHECK_MPI(t, MPI_Session_iflush_buffer(session, request));
        }};
    const char* const call =
        large_count ? "MPI_Session_attach_buffer_c" : "MPI_Session_attach_buffer";
    t.trial({call}, [&] {
      const mpi::Comm comm = session.communicator(session.everyone(), call);
      kit::check_send_buffer(t, comm, calls);
      kit::check_automatic_buffer(t, comm, calls);
    });
  }
}

void sessions_are_integers(Context& t, const Session& session) {
  kit::expect_int_round_trips<MPI_Session>(t, "MPI_Session", {null_session(), session});
}

}  // namespace

Rules handle_rules() {
  return {{"session.handle.hints",
           "MPI_Session_get_info gives a new info object, in which a thread_level is a level.",
           "Session Creation and Destruction Methods",
           {"MPI_Session_get_info"},
           hints_come_back},
          {"session.handle.errors",
           "Each session has an error handler of its own, from its start or from later on.",
           "Error Handlers for Sessions",
           {"MPI_Session_create_errhandler", "MPI_Session_set_errhandler",
            "MPI_Session_get_errhandler", "MPI_Session_call_errhandler"},
           errors_reach_own_handler},
          {"session.handle.several",
           "A session and its communicators go on when an older or a newer one ends.",
           "The Sessions Model",
           {},
           sessions_are_independent},
          {"session.handle.buffer",
           "Buffered sends use the buffer of their session, which can be automatic, flushed and "
           "detached.",
           "Buffer Allocation and Usage",
           {"MPI_Session_attach_buffer", "MPI_Session_attach_buffer_c", "MPI_Session_detach_buffer",
            "MPI_Session_detach_buffer_c", "MPI_Session_flush_buffer", "MPI_Session_iflush_buffer"},
           session_has_buffer},
          {"session.handle.ints",
           "A session comes back from its integer as it was.",
           "Handle Serialization",
           {"MPI_Session_toint", "MPI_Session_fromint"},
           sessions_are_integers}};
}

}  // namespace commtest::suites::session
