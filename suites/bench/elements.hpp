#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "suites/kit/element.hpp"

// The types and operators of the reductions. Inputs are small whole numbers, so every order of
// combining them gives the same bits in every type.
namespace commtest::suites::bench {

struct ElementType {
  std::string_view name;
  const kit::Type* layout;
  MPI_User_function* add;  // the operator "user"
};

struct Operator {
  std::string_view name;
  MPI_Op handle;  // MPI_OP_NULL for the user operator
  bool integers_only;
  std::int64_t (*input)(std::uint32_t noise);
  std::int64_t (*combine)(std::int64_t, std::int64_t);

  bool takes(const ElementType& type) const {
    return type.layout->scalar().is_integer() || !integers_only;
  }
};

std::span<const ElementType> element_types();
std::span<const Operator> reduction_operators();

}  // namespace commtest::suites::bench
