// The error handler of a window.
#include "core/mpi/checks.hpp"
#include "suites/kit/window_maker.hpp"
#include "suites/win_info/topics.hpp"

namespace commtest::suites::win_info {
namespace {

std::vector<std::pair<MPI_Win, int>> handled;

void note_error(MPI_Win* win, int* code, ...) { handled.emplace_back(*win, *code); }

void handler_is_called(harness::Context& t) {
  for (auto& maker : kit::window_makers(t)) {
    const auto scope =
        t.on("win", fmt::format("a window from {}", constructor_name(maker.flavour())));
    mpi::Errhandler handler;
    const kit::Window window = maker.make();
    mpi::Errhandler found;
    // To call the default handler would end the job.
    if (!CHECK_MPI(t, MPI_Win_create_errhandler(note_error, handler.address())) ||
        !CHECK_MPI(t, MPI_Win_set_errhandler(window.win, handler)) ||
        !CHECK_MPI(t, MPI_Win_get_errhandler(window.win, found.address())) ||
        !t.check(found.get() == handler.get(), "MPI_Win_get_errhandler",
                 {ProblemKind::wrong_handle, "gives another handler than was set"})) {
      continue;
    }
    handled.clear();
    CHECK_MPI(t, MPI_Win_call_errhandler(window.win, MPI_ERR_TAG));
    t.check(handled.size() == 1 && handled[0].first == window.win.get() &&
                mpi::error_class(handled[0].second) == MPI_ERR_TAG,
            "MPI_Win_call_errhandler",
            {ProblemKind::wrong_callback,
             "does not call the handler once, with the window and the code"});
  }
}

}  // namespace

harness::Cases error_handler_cases() {
  return {{.id = "win-info.window.error-handler",
           .claim = "The handler that MPI_Win_set_errhandler has set gets the window and the code.",
           .source = "MPI, Error Handlers for Windows",
           .run = handler_is_called}};
}

}  // namespace commtest::suites::win_info
