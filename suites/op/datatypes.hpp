#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/harness/context.hpp"
#include "core/mpi/owned.hpp"
#include "suites/op/operators.hpp"

namespace commtest::suites::op {

struct PredefinedTypes {
  std::vector<Type> present;
  std::vector<std::string> absent;  // optional ones that this library does not reduce
};

// Needs MPI to be initialised.
const PredefinedTypes& predefined_types();

// One of the datatypes that every library has.
const Type& type_named(std::string_view name);

// The operator on each datatype of these families that the standard permits and the library has.
Kernels permitted_kernels(const Operator& op, unsigned families = kAnyFamily);

// Of those, the ones on the C datatypes that programs use most.
Kernels common_kernels(const Operator& op, unsigned families = kAnyFamily);

Kernel kernel_named(std::string_view op, std::string_view type);

// Committed datatypes of two fields, for user operators.
class DerivedTypes {
 public:
  explicit DerivedTypes(harness::Context& t);

  const Type& contiguous() const { return types_.front(); }

  // With padding, gaps or fields out of order; two padded predefined pairs too.
  std::vector<const Type*> gapped() const;

  // Their data starts before or after the address of the buffer.
  std::vector<const Type*> shifted() const;

 private:
  void add(harness::Context& t, std::string name, mpi::Datatype handle, std::vector<Field> fields);

  std::vector<mpi::Datatype> handles_;
  std::vector<Type> types_;
};

}  // namespace commtest::suites::op
