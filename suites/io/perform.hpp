#pragma once

#include "suites/io/placement.hpp"

namespace commtest::suites::io {

// The file of one trial, as the oracle reaches it: without MPI. Each call is collective, and
// rank 0 does the work.
class Disk {
 public:
  Disk() = default;
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  virtual ~Disk() = default;

  virtual Operand file_name() const = 0;
  virtual void create(const Image& image) = 0;
  virtual void expect_and_remove(const Image& image) = 0;
  virtual bool holds_everywhere(bool holds) = 0;
};

struct Member {
  Operand comm;
  int rank;
  int ranks;
};

// One rank's part in a trial, from start to end.
void perform(Stage& stage, Disk& disk, const Member& member, const Trial& trial);

}  // namespace commtest::suites::io
