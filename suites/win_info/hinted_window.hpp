#pragma once

#include "suites/kit/window_maker.hpp"
#include "suites/win_info/hints.hpp"

namespace commtest::suites::win_info {

// A window, and the watch on its hints. Making and destroying one are collective.
struct HintedWindow {
  // With no hints the window gets MPI_INFO_NULL. Otherwise its info object is freed at once, which
  // must not matter.
  HintedWindow(harness::Context& t, kit::WindowMaker& maker, const Entries& given,
               kit::WindowExtent extent = {});
  // For a window made elsewhere with `given`.
  HintedWindow(harness::Context& t, kit::Flavour flavour, kit::Window made, const Entries& given);

  kit::Window window;
  HintWatch hints;
};

constexpr const char* kWindowInfoSource = "MPI, Window Info";

}  // namespace commtest::suites::win_info
