#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "suites/kit/stored_trial.hpp"
#include "suites/op/oracle.hpp"

namespace commtest::suites::op {

// The operator and the datatype of a stored trial, as C. It throws std::invalid_argument.
class WrittenKernel {
 public:
  // A program repeats so many of the oracle's columns: column c serves the elements c, c + kColumns
  // and so on. It is a prime, so that a shifted block shows.
  static constexpr int kColumns = 7;

  explicit WrittenKernel(const StoredTrial& stored);

  Kernel kernel() const { return {&op_, &type_}; }

  // The oracle's position of a column. The element that was wrong keeps its operands.
  std::int64_t position_of(int column) const { return first_position_ + column; }

  // These write what it takes to make the handle.
  Operand datatype(Stage& stage) const;
  Operand op(Stage& stage) const;

  // An array of the program's type `value`.
  std::string values(const std::vector<Value>& row) const;

  // That type, and the functions guarded(count, skew), fill(buffer, count, first, columns) and
  // check(name, buffer, count, room, first, columns).
  std::string definitions() const;

 private:
  Type type_;
  Operator op_;
  std::int64_t first_position_;
};

}  // namespace commtest::suites::op
