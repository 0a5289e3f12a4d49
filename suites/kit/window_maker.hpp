#pragma once

#include <mpi.h>

#include <array>

#include <string>
#include <vector>

#include "core/harness/context.hpp"
#include "core/mpi/owned.hpp"

namespace commtest::kit {

enum class Flavour { create, allocate, shared, dynamic };

inline constexpr std::array kFlavours = {Flavour::create, Flavour::allocate, Flavour::shared,
                                         Flavour::dynamic};

const char* short_name(Flavour flavour);        // "shared"
const char* constructor_name(Flavour flavour);  // "MPI_Win_allocate_shared"

// One rank's part of a window. A dynamic window has none.
struct WindowExtent {
  MPI_Aint bytes = 64;
  int disp_unit = 8;
};

struct Window {
  mpi::Win win;  // its errors return
  void* base = nullptr;
};

// Makes windows of one flavour. It owns their memory and communicator, so it must outlive them.
class WindowMaker {
 public:
  // Collective over `parent`. Shared windows span only the ranks of one host.
  WindowMaker(harness::Context& t, Flavour flavour, MPI_Comm parent);

  Flavour flavour() const { return flavour_; }
  MPI_Comm comm() const { return host_.is_null() ? parent_ : host_.get(); }

  // Collective over the parent. The error class with which a window without hints is refused, or
  // MPI_SUCCESS: a library may be configured with no component for a flavour.
  int refusal();

  // Collective over comm(). The call is under judgement, and its failure ends the case.
  Window make(MPI_Info info = MPI_INFO_NULL, WindowExtent extent = {});

  // Collective over comm(). The call is set-up, and its failure an error.
  Window set_up(WindowExtent extent);

 private:
  int construct(MPI_Info info, WindowExtent extent, Window& window);

  harness::Context* t_;
  Flavour flavour_;
  MPI_Comm parent_;
  mpi::Comm host_;
  std::vector<mpi::Memory> memory_;
};

// Collective over `parent`. A maker for each flavour that is not refused; if all are, the case is
// `unsupported`.
std::vector<WindowMaker> window_makers(harness::Context& t, MPI_Comm parent = MPI_COMM_WORLD);

// Collective over the world. The case is `unsupported` if the flavour is refused.
WindowMaker window_maker(harness::Context& t, Flavour flavour);

}  // namespace commtest::kit
