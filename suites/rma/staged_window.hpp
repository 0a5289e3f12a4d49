#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "suites/kit/live_stage.hpp"
#include "suites/kit/window_maker.hpp"

namespace commtest::suites::rma {

using namespace kit;

// How a window of the sweep is made. It is the same on all ranks.
struct WindowPlan {
  static constexpr int kUnitByRank = 0;

  Flavour flavour = Flavour::create;
  std::int64_t bytes = 0;
  int unit = kUnitByRank;  // a dynamic window has none
  bool only_last = false;  // the other ranks expose nothing
  bool large_count = false;

  std::string constructor() const;
  int unit_of(int rank) const;
  int common_unit() const;  // a multiple of every rank's
};

// One rank's side of a window that is made on a stage. Making and freeing it are collective.
class StagedWindow {
 public:
  // `rank` and `size` are those in `comm`. On a LiveStage, a failure ends the case.
  StagedWindow(Stage& stage, const WindowPlan& plan, Operand comm, int rank, int size);
  void free() const;

  int rank() const { return rank_; }
  int size() const { return size_; }
  std::int64_t bytes() const;  // of this rank's memory

  // These may be used on other stages too.
  const Operand& comm() const { return comm_; }
  const Operand& handle() const { return handle_; }
  const Operand& memory() const { return memory_; }
  Operand displacement(int target, std::int64_t offset) const;

 private:
  bool construct();
  bool attach();

  Stage& stage_;
  WindowPlan plan_;
  Operand comm_;
  int rank_;
  int size_;
  Operand handle_;
  Operand memory_;
  std::vector<MPI_Aint> starts_;  // the address of each rank's memory, in a dynamic window
};

}  // namespace commtest::suites::rma
