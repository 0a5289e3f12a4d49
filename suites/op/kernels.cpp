#include "suites/op/kernels.hpp"

#include <algorithm>
#include <array>

#include "core/mpi/asking.hpp"

namespace commtest::suites::op {
namespace {

// A library may name an optional datatype and yet have no arithmetic for it. One that it reduces
// with any operator must work with all that are permitted.
bool is_reduced(const Type& type) {
  if (type.handle == MPI_DATATYPE_NULL) return false;
  const std::array<Number, 2> in{};
  std::array<Number, 2> inout{};
  return std::ranges::any_of(reduction_operators(), [&](const Operator& op) {
    return op.accepts(type) && mpi::succeeds([&] {
             return MPI_Reduce_local(in.data(), inout.data(), 1, type.handle, op.handle);
           });
  });
}

ReducedTypes find_reduced_types() {
  ReducedTypes types = {.absent = optional_types().absent};
  for (const Type& type : required_types()) types.present.push_back(&type);
  for (const Type& type : optional_types().named) {
    if (is_reduced(type)) {
      types.present.push_back(&type);
    } else {
      types.absent.push_back(type.name);
    }
  }
  return types;
}

}  // namespace

const ReducedTypes& reduced_types() {
  static const ReducedTypes types = find_reduced_types();
  return types;
}

Kernels permitted_kernels(const Operator& op, unsigned families) {
  Kernels kernels;
  for (const Type* type : reduced_types().present) {
    if (type->is(op.families & families)) kernels.push_back({&op, type});
  }
  return kernels;
}

Kernels common_kernels(const Operator& op, unsigned families) {
  Kernels kernels;
  for (const char* name :
       {"MPI_INT", "MPI_DOUBLE", "MPI_FLOAT", "MPI_LONG", "MPI_2INT", "MPI_DOUBLE_INT"}) {
    if (const Type& type = type_named(name); type.is(op.families & families))
      kernels.push_back({&op, &type});
  }
  return kernels;
}

Kernel kernel_named(std::string_view op, std::string_view type) {
  return {&operator_named(op), &type_named(type)};
}

}  // namespace commtest::suites::op
