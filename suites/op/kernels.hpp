#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "suites/kit/datatypes.hpp"
#include "suites/op/operators.hpp"

namespace commtest::suites::op {

struct ReducedTypes {
  std::vector<const Type*> present;
  std::vector<std::string> absent;  // optional ones that this library does not reduce
};

// Needs MPI to be initialised.
const ReducedTypes& reduced_types();

// The operator on each datatype of these families that the standard permits and the library has.
Kernels permitted_kernels(const Operator& op, unsigned families = kAnyFamily);

// Of those, the ones on the C datatypes that programs use most.
Kernels common_kernels(const Operator& op, unsigned families = kAnyFamily);

Kernel kernel_named(std::string_view op, std::string_view type);

}  // namespace commtest::suites::op
