#include "suites/kit/bottom.hpp"

#include <fmt/format.h>

#include <utility>

namespace commtest::kit {

Operand Bottom::type(const Operand& buffer, const Operand& type) {
  using namespace operand;
  const Variable address = {kAint, "place"};
  const Variable made = {kDatatype, fmt::format("placed{}", types_.size() + 1)};
  stage_.then("MPI_Get_address", {buffer, output(address)});
  if (!stage_.then("MPI_Type_create_hindexed_block",
                   {number(1), number(1), in_and_out(address), type, output(made)}))
    return COMMTEST_CONSTANT(MPI_DATATYPE_NULL);
  stage_.then("MPI_Type_commit", {in_and_out(made)});
  types_.push_back(made);
  Operand placed = value(made);
  placed.name = type.name;
  placed.shown = type.shown + " at its address";
  return placed;
}

void Bottom::free_types() {
  for (const Variable& made : std::exchange(types_, {}))
    stage_.then("MPI_Type_free", {operand::in_and_out(made)});
}

}  // namespace commtest::kit
