#include "suites/op/window.hpp"

#include <cstdint>

#include "core/mpi/checks.hpp"

namespace commtest::suites::op {

Window::Window(harness::Context& t, Flavour flavour, std::size_t bytes) : t_(t), starts_(t.size()) {
  const auto size = static_cast<MPI_Aint>(bytes + Buffer::kLine);
  std::byte* base = nullptr;
  if (flavour == Flavour::allocated) {
    SETUP_MPI(t, MPI_Win_allocate(size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, win_.address()));
  } else {
    base = arena_.reserve(size);
    SETUP_MPI(t, MPI_Win_create(base, size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, win_.address()));
  }
  SETUP_MPI(t, MPI_Win_set_errhandler(win_, MPI_ERRORS_RETURN));
  const int start = static_cast<int>(-reinterpret_cast<std::uintptr_t>(base) % Buffer::kLine);
  memory_ = base + start;
  SETUP_MPI(t, MPI_Allgather(&start, 1, MPI_INT, starts_.data(), 1, MPI_INT, MPI_COMM_WORLD));
}

void Window::epoch(Sync sync, const Step& prepare, const Step& access, const Step& inspect) const {
  if (sync == Sync::fence) {
    prepare();
    SETUP_MPI(t_, MPI_Win_fence(MPI_MODE_NOPRECEDE, win_));
    access();
    CHECK_MPI(t_, MPI_Win_fence(MPI_MODE_NOSUCCEED, win_));
    inspect();
    return;
  }
  with_own_lock(prepare);
  SETUP_MPI(t_, MPI_Barrier(MPI_COMM_WORLD));
  SETUP_MPI(t_, MPI_Win_lock_all(0, win_));
  access();
  CHECK_MPI(t_, MPI_Win_unlock_all(win_));
  SETUP_MPI(t_, MPI_Barrier(MPI_COMM_WORLD));
  with_own_lock(inspect);
}

// The lock brings the private and public copies together in the separate memory model.
void Window::with_own_lock(const Step& step) const {
  SETUP_MPI(t_, MPI_Win_lock(MPI_LOCK_EXCLUSIVE, t_.rank(), 0, win_));
  step();
  SETUP_MPI(t_, MPI_Win_unlock(t_.rank(), win_));
}

void on_window(harness::Context& t, Flavour flavour, std::size_t bytes,
               const std::function<void(const Window&, Sync)>& visit) {
  const Window window(t, flavour, bytes);
  for (const Sync sync : {Sync::fence, Sync::lock}) {
    const auto scope =
        t.scope(fmt::format("on a window from {}, under {}",
                            flavour == Flavour::allocated ? "MPI_Win_allocate" : "MPI_Win_create",
                            sync == Sync::fence ? "MPI_Win_fence" : "MPI_Win_lock_all"));
    visit(window, sync);
  }
}

}  // namespace commtest::suites::op
