// Which handler gets the errors of a window.

#include "suites/rma/int_window.hpp"
#include "suites/rma/topics.hpp"

namespace commtest::suites::rma {
namespace {

using Errors = std::vector<std::pair<MPI_Win, int>>;  // each with its class

Errors handled;

// NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature
void note_error(MPI_Win* win, int* code, ...) {
  handled.emplace_back(*win, mpi::error_class(*code));
}

// The window keeps the handler alive after its handle is freed.
void set_noting_handler(Context& t, MPI_Win win) {
  mpi::Errhandler handler;
  SETUP_MPI(t, MPI_Win_create_errhandler(note_error, handler.address()));
  CHECK_MPI(t, MPI_Win_set_errhandler(win, handler));
  handled.clear();
}

// Errors of the communicator return.
void default_is_fatal(Context& t) {
  const kit::WindowMaker maker = kit::window_maker(t, kit::Flavour::allocate);
  void* base = nullptr;
  mpi::Win win;
  mpi::Errhandler handler;
  SETUP_MPI(t, MPI_Win_allocate(0, 1, MPI_INFO_NULL, maker.comm(), &base, win.address()));
  CHECK_MPI(t, MPI_Win_get_errhandler(win, handler.address()));
  t.check(handler.get() == MPI_ERRORS_ARE_FATAL, "MPI_Win_get_errhandler",
          {ProblemKind::wrong_handle, "does not give MPI_ERRORS_ARE_FATAL for a new window"});
}

void handler_is_the_windows_own(Context& t, kit::WindowMaker& maker) {
  const kit::Window noting = maker.make();
  const kit::Window returning = maker.make();
  set_noting_handler(t, noting.win);
  CHECK_MPI(t, MPI_Win_call_errhandler(returning.win, MPI_ERR_RMA_SYNC));
  CHECK_MPI(t, MPI_Win_call_errhandler(noting.win, MPI_ERR_RMA_RANGE));
  CHECK_MPI(t, MPI_Win_set_errhandler(noting.win, MPI_ERRORS_RETURN));
  CHECK_MPI(t, MPI_Win_call_errhandler(noting.win, MPI_ERR_RMA_CONFLICT));
  t.check(handled == Errors{{noting.win, MPI_ERR_RMA_RANGE}}, "MPI_Win_call_errhandler",
          {ProblemKind::wrong_callback, "does not call just the handler that the window has now"});
}

// No library has to notice a mistake, or to give it a certain class. One that does notice must tell
// the window's handler.
void judge_mistake(Context& t, MPI_Win win, const char* call, int found, int fitting) {
  const Errors errors = std::exchange(handled, {});
  t.warn_unless(found == fitting, call,
                harness::mismatch(ProblemKind::wrong_error, mpi::class_name(fitting),
                                  mpi::class_name(found)));
  if (found == MPI_SUCCESS) return;
  t.check(
      errors == Errors{{win, found}}, call,
      {ProblemKind::wrong_callback, "returns an error that the window's handler did not get once"});
}

void mistakes_reach_the_handler(Context& t) {
  kit::WindowMaker maker = kit::window_maker(t, kit::Flavour::allocate);
  const IntWindow win(t, maker, 1);
  const int next = win.next();
  int value = 0;
  set_noting_handler(t, win);
  judge_mistake(t, win, "MPI_Win_complete", TRY_MPI(t, MPI_Win_complete(win)), MPI_ERR_RMA_SYNC);
  judge_mistake(t, win, "MPI_Win_wait", TRY_MPI(t, MPI_Win_wait(win)), MPI_ERR_RMA_SYNC);
  judge_mistake(t, win, "MPI_Win_unlock", TRY_MPI(t, MPI_Win_unlock(next, win)), MPI_ERR_RMA_SYNC);
  SETUP_MPI(t, MPI_Win_fence(0, win));
  judge_mistake(t, win, "MPI_Put",
                TRY_MPI(t, MPI_Put(&value, 1, MPI_INT, win.size(), 0, 1, MPI_INT, win)),
                MPI_ERR_RANK);
  judge_mistake(t, win, "MPI_Get",
                TRY_MPI(t, MPI_Get(&value, -1, MPI_INT, next, 0, -1, MPI_INT, win)), MPI_ERR_COUNT);
  SETUP_MPI(t, MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
}

}  // namespace

harness::Cases error_cases() {
  constexpr const char* kSource = "One-Sided Communications: Error Handlers";
  return {
      {.id = "rma.errors.default",
       .claim = "A new window has MPI_ERRORS_ARE_FATAL, whatever its communicator has.",
       .source = kSource,
       .run = default_is_fatal},
      {.id = "rma.errors.own_handler",
       .claim = "Each window has its own handler, which lasts until another is set.",
       .source = kSource,
       .run = on_each_maker("MPI_Win_call_errhandler", handler_is_the_windows_own)},
      {.id = "rma.errors.mistakes",
       .claim = "An error that a one-sided call returns has gone to the window's handler.",
       .source = kSource,
       .effect = harness::Effect::erroneous,
       .run = mistakes_reach_the_handler},
  };
}

}  // namespace commtest::suites::rma
