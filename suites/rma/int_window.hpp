#pragma once

#include <functional>
#include <vector>

#include "core/mpi/checks.hpp"
#include "suites/kit/numbered.hpp"
#include "suites/kit/window_maker.hpp"

// What the cases share that call MPI themselves.
namespace commtest::suites::rma {

using harness::Context;
using kit::counting_from;
using Ints = std::vector<int>;

// What an int holds that nothing has written.
constexpr int kUnset = -1;

// A window in which every rank exposes the same number of ints. Ranks are those of the window.
class IntWindow {
 public:
  // Collective, as is the destructor. The ints start as kUnset.
  IntWindow(Context& t, kit::WindowMaker& maker, int count);
  IntWindow(const IntWindow&) = delete;
  IntWindow& operator=(const IntWindow&) = delete;
  ~IntWindow();

  operator MPI_Win() const { return window_.win; }
  kit::WindowMaker& maker() const { return maker_; }

  int rank() const { return rank_; }
  int size() const { return size_; }
  int next() const { return (rank_ + 1) % size_; }
  int previous() const { return (rank_ + size_ - 1) % size_; }
  int last() const { return size_ - 1; }
  mpi::Group group(const Ints& ranks) const;

  int& operator[](int index) const { return static_cast<int*>(window_.base)[index]; }
  MPI_Aint at(int target, int index = 0) const;  // the displacement of that int

  // Both are collective and outside any epoch, and act as barriers.
  void fill(int value) const;
  Ints contents() const;  // of this rank

  // Messages that only order the ranks, and that no layer sees.
  void barrier() const;
  void tell(int rank) const;
  void hear(int rank) const;

 private:
  Context& t_;
  kit::WindowMaker& maker_;
  mpi::Memory attached_;
  kit::Window window_;
  int count_;
  int rank_;
  int size_;
  std::vector<MPI_Aint> starts_;  // of each rank's memory, in a dynamic window
};

using CaseBody = std::function<void(Context&)>;

// A case with one trial of `function` for each flavour of window that the library can make.
CaseBody on_each_maker(const char* function, void (*body)(Context&, kit::WindowMaker&));
CaseBody on_each_window(const char* function, int count, void (*body)(Context&, const IntWindow&));

// Lets the library work for a moment, so that a rank that should wait for this one has time to run
// ahead. A slow machine can hide a defect from this, but never makes one up.
void be_late();

// Each is one check of `call`. `wrong` says what it has done if the values differ.
bool expect_int(Context& t, const char* call, int observed, int expected, const char* wrong,
                ProblemKind kind = ProblemKind::wrong_value);
bool expect_ints(Context& t, const char* call, const Ints& observed, const Ints& expected,
                 const char* wrong, ProblemKind kind = ProblemKind::wrong_value);

}  // namespace commtest::suites::rma
