#include "suites/op/oracle.hpp"

namespace commtest::suites::op {
namespace {

// Building an oracle takes period times ranks steps.
int period_for(int ranks) {
  if (ranks <= 8) return 127;
  return ranks <= 64 ? 61 : 29;
}

}  // namespace

Oracle::Oracle(Kernel kernel, Operands operands)
    : kernel_(kernel), operands_(operands), period_(period_for(operands.count)) {
  const Type& type = *kernel.type;
  const std::size_t bytes = period_ * type.extent;
  input_.assign(bytes, kInputGap);
  input_in_place_.assign(bytes, kBlank);
  results_.fill(input_in_place_);

  std::vector<Value> column(operands.count);
  for (int position = 0; position < period_; ++position) {
    const auto put = [&](Tile& tile, Value value) {
      type.store(&tile[position * type.extent], value);
    };
    draw(position, column);
    put(input_, column[operands.mine]);
    put(input_in_place_, column[operands.mine]);
    Value partial = column[0];
    for (int rank = 0; rank < operands.count; ++rank) {
      if (rank > 0) partial = kernel.op->combine(type, partial, column[rank]);
      for (const Fold fold : {Fold::all, Fold::up_to_mine, Fold::before_mine}) {
        if (rank + 1 == operand_count(fold)) put(results_[static_cast<int>(fold)], partial);
      }
    }
  }
}

int Oracle::operand_count(Fold fold) const {
  if (fold == Fold::all) return operands_.count;
  return fold == Fold::up_to_mine ? operands_.mine + 1 : operands_.mine;
}

std::vector<Value> Oracle::operands(Fold fold, std::int64_t position) const {
  std::vector<Value> column(operands_.count);
  draw(static_cast<int>(position % period_), column);
  column.resize(operand_count(fold));
  return column;
}

void Oracle::draw(int position, Column column) const {
  Random random(Random(operands_.salt).next() + position);
  kernel_.op->draw(*kernel_.type, random, column);
}

Value fold_values(Kernel kernel, std::span<const Value> values) {
  Value result = values.front();
  for (const Value& value : values.subspan(1)) {
    result = kernel.op->combine(*kernel.type, result, value);
  }
  return result;
}

}  // namespace commtest::suites::op
