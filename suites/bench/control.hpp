#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "core/support/descriptor.hpp"
#include "suites/kit/buffer.hpp"

namespace commtest::suites::bench {

// An exchange between neighbouring ranks of one host that makes no MPI call, so its time depends
// only on the machine. It has the ingredients of a reduction over shared memory: flags, a copy in
// user space, a copy by the kernel, a vector sum, and some branchy bookkeeping.
class Control {
 public:
  // Collective over `host`, whose ranks share memory. Null on all of them if they cannot map any.
  static std::unique_ptr<Control> create(MPI_Comm host, std::size_t bytes);

  Control(const Control&) = delete;
  Control& operator=(const Control&) = delete;
  ~Control();

  // Collective. A neighbour may still need this rank's library to finish the MPI call before, so
  // this one wait drives MPI's progress.
  void arrive() { meet(true); }

  // Collective. Returns nanoseconds.
  double timed_exchange();

 private:
  Control(MPI_Comm host, std::size_t bytes);
  bool map(const char* name, int flags);
  std::size_t slot_of(int rank) const { return slot_bytes_ * static_cast<std::size_t>(rank); }
  void meet(bool progress = false);
  void exchange();

  int rank_ = 0;
  int size_ = 0;
  std::array<int, 2> neighbours_{};
  std::size_t slot_bytes_;  // a page for the rank's flag, then its data
  std::array<kit::Arena, 2> memory_;
  std::span<std::byte> input_;
  std::span<std::byte> output_;
  Descriptor file_;
  std::byte* shared_ = nullptr;
  std::uint64_t meetings_ = 0;
};

}  // namespace commtest::suites::bench
