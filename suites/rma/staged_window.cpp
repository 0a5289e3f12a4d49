#include "suites/rma/staged_window.hpp"

#include <array>

namespace commtest::suites::rma {
namespace {

using namespace operand;

constexpr std::array kUnitsByRank = {1, 8, 12, 4};
constexpr int kMultipleOfUnits = 24;

Variable win_variable() { return {{"MPI_Win", sizeof(MPI_Win)}, "win"}; }
Variable memory_variable() { return {kPointer, "memory"}; }
Variable starts_variable(int ranks) { return {kAint, "starts", ranks}; }

bool has_own_memory(Flavour flavour) {
  return flavour == Flavour::create || flavour == Flavour::dynamic;
}

}  // namespace

std::string WindowPlan::constructor() const {
  return std::string(constructor_name(flavour)) + (large_count ? "_c" : "");
}

int WindowPlan::unit_of(int rank) const {
  if (flavour == Flavour::dynamic) return 1;
  return unit == kUnitByRank ? kUnitsByRank.at(rank % kUnitsByRank.size()) : unit;
}

int WindowPlan::common_unit() const { return unit == kUnitByRank ? kMultipleOfUnits : unit; }

StagedWindow::StagedWindow(Stage& stage, const WindowPlan& plan, Operand comm, int rank, int size)
    : stage_(stage),
      plan_(plan),
      comm_(std::move(comm)),
      rank_(rank),
      size_(size),
      handle_(value(win_variable())),
      memory_(value(memory_variable())),
      starts_(size) {
  if (!construct()) throw harness::LeaveCase();
  // A variable has its value only on the stage that has set it.
  auto* const live = dynamic_cast<LiveStage*>(&stage);
  if (live == nullptr) return;
  handle_ = constant("win", live->variable<MPI_Win>(win_variable()));
  memory_ = constant("memory", live->variable<void*>(memory_variable()));
  if (plan.flavour == Flavour::dynamic)
    std::copy_n(&live->variable<MPI_Aint>(starts_variable(size)), size, starts_.begin());
}

std::int64_t StagedWindow::bytes() const {
  return plan_.only_last && rank_ != size_ - 1 ? 0 : plan_.bytes;
}

bool StagedWindow::construct() {
  const Operand info = COMMTEST_CONSTANT(MPI_INFO_NULL);
  const Operand size = number(bytes()).as("size");
  const Operand unit = number(plan_.unit_of(rank_)).as("disp_unit");
  const Operand made = output(win_variable());
  // A library may refuse locks on any other memory.
  if (has_own_memory(plan_.flavour) &&
      !stage_.then("MPI_Alloc_mem", {number(bytes() + 1), info, output(memory_variable())}))
    return false;
  Operands operands = {size, unit, info, comm_, output(memory_variable()), made};
  if (plan_.flavour == Flavour::create) operands = {memory_, size, unit, info, comm_, made};
  if (plan_.flavour == Flavour::dynamic) operands = {info, comm_, made};
  return stage_.call(plan_.constructor(), operands) &&
         stage_.then("MPI_Win_set_errhandler", {handle_, COMMTEST_CONSTANT(MPI_ERRORS_RETURN)}) &&
         (plan_.flavour != Flavour::dynamic || attach());
}

bool StagedWindow::attach() {
  const Variable start = {kAint, "start"};
  const Operand aint = COMMTEST_CONSTANT(MPI_AINT);
  return (bytes() == 0 || stage_.then("MPI_Win_attach", {handle_, memory_, number(bytes())})) &&
         stage_.then("MPI_Get_address", {memory_, output(start)}) &&
         stage_.invoke(Stage::Role::signal, "MPI_Allgather",
                       {in_and_out(start), number(1), aint, output(starts_variable(size_)),
                        number(1), aint, comm_});
}

void StagedWindow::free() const {
  if (plan_.flavour == Flavour::dynamic && bytes() > 0)
    stage_.then("MPI_Win_detach", {handle_, memory_});
  if (stage_.then("MPI_Win_free", {in_and_out(win_variable())}) && has_own_memory(plan_.flavour))
    stage_.then("MPI_Free_mem", {memory_});
}

Operand StagedWindow::displacement(int target, std::int64_t offset) const {
  if (plan_.flavour != Flavour::dynamic) return number(offset / plan_.unit_of(target));
  return constant(fmt::format("starts[{}] + {}", target, offset), starts_[target] + offset);
}

}  // namespace commtest::suites::rma
