#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "suites/kit/buffer.hpp"
#include "suites/op/operators.hpp"

namespace commtest::suites::op {

// The ranks whose inputs are combined, and which of them this one is.
struct Operands {
  int count;
  int mine;
  int salt;  // gives groups of equal size different data

  auto operator<=>(const Operands&) const = default;
};

enum class Fold { all, up_to_mine, before_mine };

// Inputs and right answers for one kernel. They repeat with a prime period, so the cost depends on
// neither the length of a vector nor the number of calls, and each call starts at another phase.
class Oracle {
 public:
  Oracle(Kernel kernel, Operands operands);

  const Kernel& kernel() const { return kernel_; }
  int period() const { return period_; }

  const Tile& input() const { return input_; }
  const Tile& input_in_place() const { return input_in_place_; }
  const Tile& result(Fold fold) const { return results_[static_cast<int>(fold)]; }

  int operand_count(Fold fold) const;
  std::vector<Value> operands(Fold fold, std::int64_t position) const;

 private:
  void draw(int position, Column column) const;

  Kernel kernel_;
  Operands operands_;
  int period_;
  Tile input_;
  Tile input_in_place_;
  std::array<Tile, 3> results_;
};

// Combines one or more values, first to last.
Value fold_values(Kernel kernel, std::span<const Value> values);

// Keeps the oracles that it made. Their operators and datatypes must outlive it.
class Oracles {
 public:
  const Oracle& get(Kernel kernel, Operands operands) {
    return made_.try_emplace({kernel, operands}, kernel, operands).first->second;
  }

 private:
  std::map<std::pair<Kernel, Operands>, Oracle> made_;
};

}  // namespace commtest::suites::op
