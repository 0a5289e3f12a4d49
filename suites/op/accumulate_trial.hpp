#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/harness/trial.hpp"
#include "suites/kit/epoch_window.hpp"
#include "suites/kit/stage.hpp"
#include "suites/op/oracle.hpp"

// One accumulate to try: a call by every rank. The target's own value is operand 0.
namespace commtest::suites::op {

struct Accumulate {
  std::string name;
  bool fetches;
  bool gives_request;

  bool is_fetch_and_op() const { return name == "MPI_Fetch_and_op"; }
};

// With the large-count forms, which a library may lack.
const std::vector<Accumulate>& accumulates();

// Each rank to the next; each to itself; or all at once to the last.
enum class Target { next, self, contended };

const char* name_of(Target target);

struct AccumulateTrial {
  static constexpr int kMostSingleElements = 9;  // of MPI_Fetch_and_op, which takes a call for each

  Kernel kernel;
  const Accumulate* function;
  Target target;
  int count;
  std::array<int, 3> skews;  // of the origin, the result and the target buffer

  int target_rank(int rank, int ranks) const;
  Operands operands_at_target(int ranks) const;
  Operands operands_at_origin(int rank, int ranks) const;

  harness::TrialKey key(std::int64_t phase, Flavour flavour, Sync sync) const;
};

// One rank's arguments: in memory, or in a program. The functions take an offset in bytes.
struct AccumulateArguments {
  std::function<Operand(std::int64_t)> origin;
  std::function<Operand(std::int64_t)> result;
  std::function<Operand(std::int64_t)> displacement;
  int target_rank;
  Operand datatype;
  Operand op;
  Operand win;
};

// The calls of a trial, for a run and for its program alike. Returns whether they succeeded.
bool perform(Stage& stage, const AccumulateTrial& trial, const AccumulateArguments& arguments);

}  // namespace commtest::suites::op
