#include "suites/kit/epoch_window.hpp"

#include <cstdint>

#include "core/mpi/checks.hpp"

namespace commtest::kit {

EpochWindow::EpochWindow(harness::Context& t, Flavour flavour, std::size_t bytes)
    : t_(t),
      maker_(t, flavour, MPI_COMM_WORLD),
      window_(maker_.set_up({static_cast<MPI_Aint>(bytes + Buffer::kLine), 1})),
      starts_(t.size()) {
  auto* const base = static_cast<std::byte*>(window_.base);
  const int start = static_cast<int>(-reinterpret_cast<std::uintptr_t>(base) % Buffer::kLine);
  memory_ = base + start;
  SETUP_MPI(t, MPI_Allgather(&start, 1, MPI_INT, starts_.data(), 1, MPI_INT, MPI_COMM_WORLD));
}

void EpochWindow::epoch(Sync sync, const Step& prepare, const Step& access,
                        const Step& inspect) const {
  if (sync == Sync::fence) {
    prepare();
    SETUP_MPI(t_, MPI_Win_fence(MPI_MODE_NOPRECEDE, win_));
    access();
    CHECK_SYNC_MPI(t_, MPI_Win_fence(MPI_MODE_NOSUCCEED, win_));
    inspect();
    return;
  }
  with_own_lock(prepare);
  SETUP_MPI(t_, MPI_Barrier(MPI_COMM_WORLD));
  SETUP_MPI(t_, MPI_Win_lock_all(0, win_));
  access();
  CHECK_SYNC_MPI(t_, MPI_Win_unlock_all(win_));
  SETUP_MPI(t_, MPI_Barrier(MPI_COMM_WORLD));
  with_own_lock(inspect);
}

// The lock brings the private and public copies together in the separate memory model.
void EpochWindow::with_own_lock(const Step& step) const {
  SETUP_MPI(t_, MPI_Win_lock(MPI_LOCK_EXCLUSIVE, t_.rank(), 0, win_));
  step();
  SETUP_MPI(t_, MPI_Win_unlock(t_.rank(), win_));
}

void on_window(harness::Context& t, Flavour flavour, std::size_t bytes,
               const std::function<void(const EpochWindow&, Sync)>& visit) {
  const EpochWindow window(t, flavour, bytes);
  for (const Sync sync : {Sync::fence, Sync::lock}) {
    const std::string name =
        fmt::format("a window from {}, under {}", constructor_name(flavour),
                    sync == Sync::fence ? "MPI_Win_fence" : "MPI_Win_lock_all");
    const auto scope = t.on("win", name);
    visit(window, sync);
  }
}

}  // namespace commtest::kit
