#pragma once

#include <mpi.h>

#include <string>
#include <string_view>
#include <vector>

#include "suites/kit/element.hpp"
#include "suites/op/inputs.hpp"

namespace commtest::suites::op {

// An operator's definition on single values, written without the library.
using Combine = Value(const Type&, Value earlier, Value later);

struct Operator {
  std::string name;
  MPI_Op handle;
  unsigned families;  // that it is permitted on
  Combine* combine;
  Draw* draw;
  std::string meaning;  // for claims: "the sum"
  bool user_defined = false;

  bool accepts(const Type& type) const { return type.is(families); }
  bool is_logical() const { return (families & kBool) != 0 && (families & kByte) == 0; }
};

const std::vector<Operator>& reduction_operators();
const std::vector<Operator>& one_sided_operators();  // MPI_REPLACE and MPI_NO_OP
const Operator& operator_named(std::string_view name);

// An operator on a datatype: what a library has one loop for.
struct Kernel {
  const Operator* op;
  const Type* type;

  std::string name() const { return op->name + " on " + type->name; }
  auto operator<=>(const Kernel&) const = default;
};

using Kernels = std::vector<Kernel>;

}  // namespace commtest::suites::op
