// A stored trial of an accumulate as C, on a window of its own.

#include <fmt/format.h>

#include "suites/kit/transcript.hpp"
#include "suites/op/accumulate_trial.hpp"
#include "suites/op/suite.hpp"
#include "suites/op/written_kernel.hpp"

namespace commtest::suites::op {
namespace {

AccumulateTrial accumulate_trial_of(const StoredTrial& stored, Kernel kernel) {
  const auto small = [&](const char* key, std::int64_t most) {
    return static_cast<int>(stored.number(key, most));
  };
  constexpr int kMostElements = 1 << 20;
  const Accumulate& function = accumulates()[small("call", std::ssize(accumulates()) - 1)];
  return {kernel,
          &function,
          stored.choice("target", Target::contended),
          small("elements",
                function.is_fetch_and_op() ? AccumulateTrial::kMostSingleElements : kMostElements),
          {small("origin skew", 3), small("result skew", 3), small("target skew", 3)}};
}

// It does as EpochWindow does.
class AccumulateWriter {
 public:
  AccumulateWriter(const StoredTrial& stored, const WrittenKernel& written, Stage& stage, int rank)
      : written_(written),
        trial_(accumulate_trial_of(stored, written.kernel())),
        stage_(stage),
        rank_(rank),
        ranks_(stored.ranks()),
        is_created_(stored.choice("flavour", Flavour::allocate) == Flavour::create),
        is_locked_(stored.choice("sync", Sync::lock) == Sync::lock),
        at_origin_(trial_.kernel, trial_.operands_at_origin(rank, ranks_)),
        at_target_(trial_.kernel, trial_.operands_at_target(ranks_)) {}

  void write() {
    make_buffers();
    const auto shifted = [](std::string name) {
      return [name = std::move(name)](std::int64_t offset) {
        return operand::constant(offset == 0 ? name : fmt::format("{} + {}", name, offset), 0);
      };
    };
    const int target = trial_.target_rank(rank_, ranks_);
    const AccumulateArguments arguments = {shifted("origin"),
                                           shifted("result"),
                                           shifted(fmt::format("starts[{}]", target)),
                                           target,
                                           written_.datatype(stage_),
                                           written_.op(stage_),
                                           operand::constant("win", 0)};
    with_own_lock(
        fmt::format("fill(base + start, {}, 0, {});", trial_.count, operand_row(at_target_, 0)));
    line(fmt::format("fill(origin, {}, 0, {});", trial_.count, origin_row()));
    line(is_locked_ ? "ok(MPI_Barrier(MPI_COMM_WORLD));"
                    : "ok(MPI_Win_fence(MPI_MODE_NOPRECEDE, win));");
    if (is_locked_) line("ok(MPI_Win_lock_all(0, win));");
    perform(stage_, trial_, arguments);
    if (trial_.function->gives_request) check_origin();
    if (is_locked_) line("ok(MPI_Win_unlock_all(win));");
    line(is_locked_ ? "ok(MPI_Barrier(MPI_COMM_WORLD));"
                    : "ok(MPI_Win_fence(MPI_MODE_NOSUCCEED, win));");
    if (!trial_.function->gives_request) check_origin();
    const bool is_spared = trial_.target == Target::contended && rank_ != target;
    with_own_lock(fmt::format("check(\"the target buffer\", base + start, {0}, {0}, 0, {1});",
                              trial_.count, is_spared ? operand_row(at_target_, 0) : result_row()));
    line("ok(MPI_Win_free(&win));");
    if (is_created_) line("ok(MPI_Free_mem(base));");
  }

 private:
  void line(std::string text) { verbatim(stage_, std::move(text)); }

  void with_own_lock(std::string text) {
    if (is_locked_) line("ok(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win));");
    line(std::move(text));
    if (is_locked_) line("ok(MPI_Win_unlock(rank, win));");
  }

  void make_buffers() {
    const Type& type = *trial_.kernel.type;
    const auto skew = [&](int buffer) { return trial_.skews.at(buffer) * type.alignment(); };
    const int bytes = trial_.count * type.extent + 1024;
    line(fmt::format("char *origin = guarded({0}, {1}), *result = guarded({0}, {2}), *base;",
                     trial_.count, skew(0), skew(1)));
    line("MPI_Win win;");
    if (is_created_) line(fmt::format("ok(MPI_Alloc_mem({}, MPI_INFO_NULL, &base));", bytes));
    line(fmt::format(
        fmt::runtime(
            is_created_
                ? "ok(MPI_Win_create(base, {}, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win));"
                : "ok(MPI_Win_allocate({}, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win));"),
        bytes));
    line("ok(MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN));");
    with_own_lock(fmt::format("memset(base, 0xa5, {});", bytes));
    line(fmt::format("int start = -(uintptr_t)base % 64 + {}, starts[{}];", 512 + skew(2), ranks_));
    line("ok(MPI_Allgather(&start, 1, MPI_INT, starts, 1, MPI_INT, MPI_COMM_WORLD));");
  }

  void check_origin() {
    line(fmt::format("check(\"the origin buffer\", origin, {0}, {0}, 0, {1});", trial_.count,
                     origin_row()));
    const bool fetches = trial_.function->fetches;
    const bool is_known = fetches && trial_.target != Target::contended;
    line(fmt::format("check(\"the result buffer\", result, {}, {}, 0, {});",
                     is_known ? trial_.count : 0, fetches ? trial_.count : 0,
                     is_known ? operand_row(at_origin_, 0) : "NULL"));
  }

  std::string row(const Oracle& oracle,
                  const std::function<Value(const std::vector<Value>&)>& of) const {
    std::vector<Value> columns;
    columns.reserve(WrittenKernel::kColumns);
    for (int column = 0; column < WrittenKernel::kColumns; ++column)
      columns.push_back(of(oracle.operands(Fold::all, written_.position_of(column))));
    return written_.values(columns);
  }
  std::string operand_row(const Oracle& oracle, int index) const {
    return row(oracle, [&](const std::vector<Value>& operands) { return operands[index]; });
  }
  std::string origin_row() const {
    return operand_row(at_origin_, trial_.operands_at_origin(rank_, ranks_).mine);
  }
  std::string result_row() const {
    return row(at_target_, [&](const std::vector<Value>& operands) {
      return fold_values(trial_.kernel, operands);
    });
  }

  const WrittenKernel& written_;
  AccumulateTrial trial_;
  Stage& stage_;
  int rank_;
  int ranks_;
  bool is_created_;
  bool is_locked_;
  Oracle at_origin_;
  Oracle at_target_;
};

}  // namespace

harness::Program accumulate_program_for(const StoredTrial& stored) {
  const WrittenKernel written(stored);
  harness::Program program = transcribe(stored.ranks(), [&](Stage& stage, int rank) {
    AccumulateWriter(stored, written, stage, rank).write();
  });
  program.definitions = written.definitions();
  return program;
}

}  // namespace commtest::suites::op
