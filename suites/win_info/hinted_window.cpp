#include "suites/win_info/hinted_window.hpp"

namespace commtest::suites::win_info {
namespace {

HintCalls calls_of(kit::Flavour flavour, MPI_Win win) {
  return {.object = fmt::format("a window from {}", constructor_name(flavour)),
          .set_name = "MPI_Win_set_info",
          .set = [win](MPI_Info info) { return MPI_Win_set_info(win, info); },
          .get_name = "MPI_Win_get_info",
          .get = [win](MPI_Info* info) { return MPI_Win_get_info(win, info); }};
}

kit::Window make_window(harness::Context& t, kit::WindowMaker& maker, const Entries& given,
                        kit::WindowExtent extent) {
  const mpi::Info info = given.empty() ? mpi::Info() : make_info(t, given);
  return maker.make(info, extent);
}

}  // namespace

HintedWindow::HintedWindow(harness::Context& t, kit::WindowMaker& maker, const Entries& given,
                           kit::WindowExtent extent)
    : HintedWindow(t, maker.flavour(), make_window(t, maker, given, extent), given) {}

HintedWindow::HintedWindow(harness::Context& t, kit::Flavour flavour, kit::Window made,
                           const Entries& given)
    : window(std::move(made)), hints(t, window_hints(), calls_of(flavour, window.win), given) {}

}  // namespace commtest::suites::win_info
