#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/harness/context.hpp"
#include "suites/kit/element.hpp"

namespace commtest::kit {

class LiveStage;

// The C datatypes that every library has. These two make no MPI call.
const std::vector<Type>& required_types();
const Type& type_named(std::string_view name);

// Those of C++ and Fortran. A library may name one and yet not support it in every call.
struct OptionalTypes {
  std::vector<Type> named;
  std::vector<std::string> absent;
};

// Needs MPI to be initialised.
const OptionalTypes& optional_types();

// Committed datatypes of two fields, for user operators.
class DerivedTypes {
 public:
  explicit DerivedTypes(harness::Context& t);
  ~DerivedTypes();

  const Type& contiguous() const { return types_.front(); }

  // With padding, gaps or fields out of order; two padded predefined pairs too.
  std::vector<const Type*> gapped() const;

  // Their data starts before or after the address of the buffer.
  std::vector<const Type*> shifted() const;

 private:
  std::unique_ptr<LiveStage> stage_;  // it owns the handles
  std::vector<Type> types_;
};

}  // namespace commtest::kit
