#pragma once

#include "core/harness/context.hpp"
#include "core/mpi/owned.hpp"
#include "suites/op/operators.hpp"

namespace commtest::suites::op {

// Two operators made by MPI_Op_create. An element stands for the map x -> a x + b modulo a prime.
// Composing maps is associative, and almost any wrong order of operands gives another map.
class UserOperators {
 public:
  enum class Counts { plain, large };  // large: by MPI_Op_create_c, which the library must have

  explicit UserOperators(harness::Context& t, Counts counts = Counts::plain);

  const Operator& commutative() const { return commutative_; }
  const Operator& ordered() const { return ordered_; }

 private:
  mpi::Op commutative_handle_;
  mpi::Op ordered_handle_;
  Operator commutative_;
  Operator ordered_;
};

// A user function has no argument for state. These tell it which datatype the next call passes,
// and ask whether it has been given another since.
void expect_in_user_function(const Type& type);
bool user_function_got_another_datatype();

}  // namespace commtest::suites::op
