#include "suites/kit/window_maker.hpp"

#include <cstring>
#include <map>
#include <utility>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"

namespace commtest::kit {

const char* short_name(Flavour flavour) {
  constexpr std::array kNames = {"create", "allocate", "shared", "dynamic"};
  return kNames.at(static_cast<int>(flavour));
}

const char* constructor_name(Flavour flavour) {
  constexpr std::array kNames = {"MPI_Win_create", "MPI_Win_allocate", "MPI_Win_allocate_shared",
                                 "MPI_Win_create_dynamic"};
  return kNames.at(static_cast<int>(flavour));
}

WindowMaker::WindowMaker(harness::Context& t, Flavour flavour, MPI_Comm parent)
    : t_(&t), flavour_(flavour), parent_(parent) {
  if (flavour != Flavour::shared) return;
  SETUP_MPI(t,
            MPI_Comm_split_type(parent, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, host_.address()));
}

int WindowMaker::refusal() {
  // Kept for the life of the process, since a window costs several collectives.
  static std::map<std::pair<Flavour, int>, int> by_size;
  const std::pair key(flavour_, mpi::size_of(parent_));
  if (!by_size.contains(key)) {
    Window window;
    const int mine = mpi::error_class(construct(MPI_INFO_NULL, {}, window));
    int worst = mine;
    SETUP_MPI(*t_, PMPI_Allreduce(&mine, &worst, 1, MPI_INT, MPI_MAX, parent_));
    // Freeing would wait for the ranks that have no window.
    if (worst != MPI_SUCCESS) window.win.release();
    by_size[key] = worst;
  }
  return by_size[key];
}

Window WindowMaker::make(MPI_Info info, WindowExtent extent) {
  Window window;
  if (!mpi::check_class(*t_, constructor_name(flavour_), construct(info, extent, window),
                        MPI_SUCCESS)) {
    throw harness::LeaveCase();
  }
  SETUP_MPI(*t_, MPI_Win_set_errhandler(window.win, MPI_ERRORS_RETURN));
  return window;
}

Window WindowMaker::set_up(WindowExtent extent) {
  // Stored known issues match these texts.
  constexpr std::array kCalls = {
      "MPI_Win_create(base, size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, win_.address())",
      "MPI_Win_allocate(size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, win_.address())"};
  const auto index = static_cast<std::size_t>(flavour_);
  Window window;
  mpi::require_success(*t_, index < kCalls.size() ? kCalls.at(index) : constructor_name(flavour_),
                       construct(MPI_INFO_NULL, extent, window));
  SETUP_MPI(*t_, MPI_Win_set_errhandler(window.win, MPI_ERRORS_RETURN));
  return window;
}

int WindowMaker::construct(MPI_Info info, WindowExtent extent, Window& window) {
  const auto [bytes, unit] = extent;
  MPI_Win* win = window.win.address();
  t_->entering(constructor_name(flavour_));
  switch (flavour_) {
    case Flavour::create:
      // A library may refuse locks on any other memory.
      SETUP_MPI(*t_, MPI_Alloc_mem(bytes + 1, MPI_INFO_NULL, memory_.emplace_back().address()));
      window.base = std::memset(memory_.back(), 0, bytes);
      return MPI_Win_create(window.base, bytes, unit, info, comm(), win);
    case Flavour::allocate:
      return MPI_Win_allocate(bytes, unit, info, comm(), &window.base, win);
    case Flavour::shared:
      return MPI_Win_allocate_shared(bytes, unit, info, comm(), &window.base, win);
    case Flavour::dynamic:
      break;
  }
  return MPI_Win_create_dynamic(info, comm(), win);
}

std::vector<WindowMaker> window_makers(harness::Context& t, MPI_Comm parent) {
  std::vector<WindowMaker> makers;
  for (const Flavour flavour : kFlavours) {
    WindowMaker maker(t, flavour, parent);
    if (maker.refusal() == MPI_SUCCESS) makers.push_back(std::move(maker));
  }
  if (makers.empty()) t.unsupported("the library makes no window of any flavour in this job");
  return makers;
}

WindowMaker window_maker(harness::Context& t, Flavour flavour) {
  WindowMaker maker(t, flavour, MPI_COMM_WORLD);
  if (const int refusal = maker.refusal(); refusal != MPI_SUCCESS) {
    t.unsupported(fmt::format("{} gives {} in this job, even without hints",
                              constructor_name(flavour), mpi::class_name(refusal)));
  }
  return maker;
}

}  // namespace commtest::kit
