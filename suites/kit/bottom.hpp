#pragma once

#include <vector>

#include "suites/kit/stage.hpp"

namespace commtest::kit {

// Describes buffers from MPI_BOTTOM, with their addresses in the datatypes.
class Bottom {
 public:
  explicit Bottom(Stage& stage) : stage_(stage) {}

  static Operand buffer() { return COMMTEST_CONSTANT(MPI_BOTTOM); }

  // `type`, moved to where `buffer` is. It has the same extent.
  Operand type(const Operand& buffer, const Operand& type);
  void free_types();

 private:
  Stage& stage_;
  std::vector<Variable> types_;
};

}  // namespace commtest::kit
