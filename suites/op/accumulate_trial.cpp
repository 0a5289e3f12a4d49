#include "suites/op/accumulate_trial.hpp"

#include "suites/kit/stored_trial.hpp"
#include "suites/op/trial.hpp"

namespace commtest::suites::op {

const std::vector<Accumulate>& accumulates() {
  static const std::vector<Accumulate> all = {
      {"MPI_Accumulate", false, false},      {"MPI_Get_accumulate", true, false},
      {"MPI_Raccumulate", false, true},      {"MPI_Rget_accumulate", true, true},
      {"MPI_Fetch_and_op", true, false},     {"MPI_Accumulate_c", false, false},
      {"MPI_Get_accumulate_c", true, false}, {"MPI_Raccumulate_c", false, true},
      {"MPI_Rget_accumulate_c", true, true}};
  return all;
}

const char* name_of(Target target) {
  constexpr std::array kTargets = {"the next rank", "the origin", "the last rank from all"};
  return kTargets[static_cast<int>(target)];
}

int AccumulateTrial::target_rank(int rank, int ranks) const {
  return std::array{(rank + 1) % ranks, rank, ranks - 1}[static_cast<int>(target)];
}

Operands AccumulateTrial::operands_at_target(int ranks) const {
  return {target == Target::contended ? ranks + 1 : 2, 0};
}

Operands AccumulateTrial::operands_at_origin(int rank, int ranks) const {
  return target == Target::contended ? Operands{ranks + 1, rank + 1} : Operands{2, 1};
}

harness::TrialKey AccumulateTrial::key(std::int64_t phase, Flavour flavour, Sync sync) const {
  harness::TrialKey made = {function->name,
                            {{"datatype", kernel.type->name},
                             {"numbers", kernel.type->representation()},
                             {"op", kernel.op->name},
                             {"count", count},
                             {"target_rank", name_of(target)}},
                            {{kSweep, "accumulate"},
                             {"call", function - accumulates().data()},
                             {"target", target},
                             {"elements", count},
                             {"origin skew", skews[0]},
                             {"result skew", skews[1]},
                             {"target skew", skews[2]},
                             {"flavour", flavour},
                             {"sync", sync}},
                            kernel.name()};
  store_kernel(kernel, phase, made.stored);
  return made;
}

bool perform(Stage& stage, const AccumulateTrial& trial, const AccumulateArguments& arguments) {
  using namespace operand;
  const Accumulate& function = *trial.function;
  const auto& [origin, result, displacement, target_rank, type, op, win] = arguments;
  const Operand count = number(trial.count);
  if (function.is_fetch_and_op()) {
    for (std::int64_t i = 0; i < trial.count; ++i) {
      const std::int64_t offset = i * trial.kernel.type->extent;
      if (!stage.call(function.name, {origin(offset), result(offset), type, number(target_rank),
                                      displacement(offset), op, win}))
        return false;
    }
    return true;
  }
  const Variable request = {kRequest, "request"};
  kit::Operands operands = {origin(0), count, type};
  if (function.fetches) operands.insert(operands.end(), {result(0), count, type});
  operands.insert(operands.end(), {number(target_rank), displacement(0), count, type, op, win});
  if (function.gives_request) operands.push_back(output(request));
  return stage.call(function.name, operands) &&
         (!function.gives_request ||
          stage.then("MPI_Wait", {in_and_out(request), COMMTEST_CONSTANT(MPI_STATUS_IGNORE)}));
}

}  // namespace commtest::suites::op
