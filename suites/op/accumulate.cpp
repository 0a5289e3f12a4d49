#include "suites/op/accumulate.hpp"

#include <algorithm>

#include "core/mpi/library.hpp"
#include "suites/op/judge.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;

constexpr std::size_t kWindowBytes = 96 * kKiB;

std::vector<const Accumulate*> functions_for(const Operator& op, Target target, Sync sync) {
  std::vector<const Accumulate*> functions;
  for (const Accumulate& function : accumulates()) {
    if (function.name.ends_with("_c") && !mpi::has_symbol(function.name)) continue;
    if (function.gives_request && sync != Sync::lock) continue;
    if (op.handle == MPI_NO_OP && !function.fetches) continue;
    if (op.handle == MPI_REPLACE && target == Target::contended) continue;
    functions.push_back(&function);
  }
  return functions;
}

// A trial in flight on this rank.
struct Transfer {
  AccumulateTrial trial;
  int target_rank;
  std::int64_t phase;
  Buffer origin;
  Buffer result;
  Buffer target;
  std::unique_ptr<LiveStage> stage;
  bool succeeded = false;
};

AccumulateArguments arguments_of(const Transfer& x, const EpochWindow& window) {
  const auto word = [](auto handle) { return operand::constant("", handle); };
  const auto from = [word](auto start) {
    return [word, start](std::int64_t offset) { return word(start + offset); };
  };
  return {from(x.origin.address()),
          from(x.result.address()),
          from(window.displacement(x.target_rank, x.target.address())),
          x.target_rank,
          word(x.trial.kernel.type->handle),
          word(x.trial.kernel.op->handle),
          word(static_cast<MPI_Win>(window))};
}

// Packs as many transfers into one epoch as fit into the window side by side.
class Epochs : public Sweep {
 public:
  Epochs(Context& t, Judge& judge, Oracles& oracles, const EpochWindow& window, Sync sync)
      : Sweep(t, {MPI_COMM_WORLD, RankSet::all(t.size()).list()}, "", 0),
        t_(t),
        judge_(judge),
        oracles_(oracles),
        window_(window),
        sync_(sync) {}

  // Collective.
  void cover(const AccumulateSweep& sweep) {
    if (sweep.kernels.empty()) return;
    const auto functions = functions_for(*sweep.kernels.front().op, sweep.target, sync_);
    combine({size_of(sweep.kernels), size_of(functions), size_of(sweep.lengths)},
            [&](const Combination& at) {
              add(sweep.kernels[at[0]], functions[at[1]], sweep.target, sweep.lengths[at[2]]);
            });
  }

  // Collective.
  void flush() {
    if (pending_.empty()) return;
    const auto for_each = [&](void (Epochs::*step)(Transfer&)) {
      return [this, step] {
        for (Transfer& x : pending_) {
          x.stage->enter();
          (this->*step)(x);
        }
      };
    };
    window_.epoch(sync_, for_each(&Epochs::prepare), for_each(&Epochs::access),
                  for_each(&Epochs::inspect));
    pending_.clear();
    used_ = 0;
  }

 private:
  void add(Kernel kernel, const Accumulate* function, Target target, Length length) {
    const Type& type = *kernel.type;
    int count = length.count(type);
    if (function->is_fetch_and_op())
      count = std::clamp(count, 1, AccumulateTrial::kMostSingleElements);
    if (used_ + Buffer::footprint(type, count) > kWindowBytes) flush();
    const std::int64_t phase = random().below(kMiB);
    AccumulateTrial trial = {kernel, function, target, count};
    for (int& skew : trial.skews) skew = random().below(4);
    Transfer x = {trial,
                  trial.target_rank(t_.rank(), t_.size()),
                  phase,
                  Buffer(origins_.reserve(kWindowBytes) + used_, type, count, trial.skews[0]),
                  Buffer(results_.reserve(kWindowBytes) + used_, type, count, trial.skews[1]),
                  Buffer(window_.memory() + used_, type, count, trial.skews[2]),
                  begin(trial.key(phase, window_.flavour(), sync_))};
    if (!x.stage) return;
    pending_.push_back(std::move(x));
    used_ += Buffer::footprint(type, count);
  }

  void prepare(Transfer& x) {
    x.target.fill(as_target(x).input_in_place(), x.phase + t_.rank());
    x.origin.fill(as_origin(x).input(), x.phase + x.target_rank);
    x.result.blank();
  }

  void access(Transfer& x) {
    x.stage->on_error = [&](harness::Symptom symptom) {
      judge_.fail(invocation(x), std::move(symptom));
    };
    x.succeeded = perform(*x.stage, x.trial, arguments_of(x, window_));
    // The request's completion, not the epoch's end, promises the fetched values.
    if (x.succeeded && x.trial.function->gives_request) inspect_origin(x);
  }

  void inspect(Transfer& x) {
    if (!x.succeeded) return;
    if (!x.trial.function->gives_request) inspect_origin(x);
    const Oracle& oracle = as_target(x);
    const std::int64_t phase = x.phase + t_.rank();
    if (x.trial.target == Target::contended && t_.rank() != x.target_rank) {
      judge_.still_holds(invocation(x), "another rank's window", x.target, oracle.input_in_place(),
                         phase);
    } else {
      judge_.holds_result(invocation(x), "the target buffer", x.target,
                          {&oracle, Fold::all, phase, x.target.count()});
    }
  }

  void inspect_origin(const Transfer& x) {
    const Oracle& oracle = as_origin(x);
    const std::int64_t phase = x.phase + x.target_rank;
    judge_.still_holds(invocation(x), "the origin buffer", x.origin, oracle.input(), phase);
    if (!x.trial.function->fetches) return;
    if (x.trial.target == Target::contended) {
      judge_.guards_intact(invocation(x), "the result buffer", x.result);
    } else {
      judge_.holds_result(invocation(x), "the result buffer", x.result,
                          {&oracle, Fold::before_mine, phase, x.result.count()});
    }
  }

  const Oracle& as_target(const Transfer& x) {
    return oracles_.get(x.trial.kernel, x.trial.operands_at_target(t_.size()));
  }

  const Oracle& as_origin(const Transfer& x) {
    return oracles_.get(x.trial.kernel, x.trial.operands_at_origin(t_.rank(), t_.size()));
  }

  static Invocation invocation(const Transfer& x) {
    return {x.trial.function->name, x.trial.kernel,
            [&x] {
              return ShownArguments{{"count", std::to_string(x.origin.count())},
                                    {"target_rank", name_of(x.trial.target)}};
            },
            true};
  }

  Context& t_;
  Judge& judge_;
  Oracles& oracles_;
  const EpochWindow& window_;
  Sync sync_;
  Arena origins_;
  Arena results_;
  std::vector<Transfer> pending_;
  std::size_t used_ = 0;
};

}  // namespace

void sweep_accumulates(Context& t, Flavour flavour, const std::vector<AccumulateSweep>& sweeps) {
  Judge judge(t);
  Oracles oracles;
  on_window(t, flavour, kWindowBytes, [&](const EpochWindow& window, Sync sync) {
    Epochs epochs(t, judge, oracles, window, sync);
    for (const AccumulateSweep& sweep : sweeps) epochs.cover(sweep);
    epochs.flush();
  });
}

}  // namespace commtest::suites::op
