#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/harness/context.hpp"
#include "suites/kit/buffer.hpp"
#include "suites/kit/window_maker.hpp"

namespace commtest::kit {

enum class Sync { fence, lock };

// A window over the world whose memory starts on a line on every rank. Its flavour is `create` or
// `allocate`. Making and destroying one are collective.
class EpochWindow {
 public:
  EpochWindow(harness::Context& t, Flavour flavour, std::size_t bytes);

  operator MPI_Win() const { return win_; }
  Flavour flavour() const { return maker_.flavour(); }
  std::byte* memory() const { return memory_; }

  // Of the place in the memory of `rank` that corresponds to `local` in this rank's.
  MPI_Aint displacement(int rank, const void* local) const {
    return starts_[rank] + (static_cast<const std::byte*>(local) - memory_);
  }

  // Collective. Every rank prepares its own memory, then all access any, then each inspects its
  // own.
  using Step = std::function<void()>;
  void epoch(Sync sync, const Step& prepare, const Step& access, const Step& inspect) const;

 private:
  void with_own_lock(const Step& step) const;

  harness::Context& t_;
  WindowMaker maker_;
  Window window_;
  MPI_Win win_ = window_.win;
  std::byte* memory_ = nullptr;
  std::vector<int> starts_;
};

// Collective. Makes a window and calls `visit` for each way to synchronise.
void on_window(harness::Context& t, Flavour flavour, std::size_t bytes,
               const std::function<void(const EpochWindow&, Sync)>& visit);

}  // namespace commtest::kit
