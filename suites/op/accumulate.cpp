#include "suites/op/accumulate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/mpi/library.hpp"
#include "suites/op/judge.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;

constexpr std::size_t kWindowBytes = 96 * kKiB;

struct Accumulate {
  std::string name;
  bool fetches;
  bool gives_request;

  bool is_fetch_and_op() const { return name == "MPI_Fetch_and_op"; }
};

const std::vector<Accumulate>& accumulates() {
  static const std::vector<Accumulate> found = [] {
    std::vector<Accumulate> all = {{"MPI_Accumulate", false, false},
                                   {"MPI_Get_accumulate", true, false},
                                   {"MPI_Raccumulate", false, true},
                                   {"MPI_Rget_accumulate", true, true},
                                   {"MPI_Fetch_and_op", true, false}};
    for (Accumulate large : std::vector(all)) {
      large.name += "_c";
      if (mpi::has_symbol(large.name)) all.push_back(large);
    }
    return all;
  }();
  return found;
}

struct Path {
  const Accumulate* function;
  Target target;
};

std::vector<Path> paths_for(const Operator& op, Target target, Sync sync) {
  std::vector<Path> paths;
  for (const Accumulate& function : accumulates()) {
    if (function.gives_request && sync != Sync::lock) continue;
    if (op.handle == MPI_NO_OP && !function.fetches) continue;
    if (op.handle == MPI_REPLACE && target == Target::contended) continue;
    paths.push_back({&function, target});
  }
  return paths;
}

// One call by every rank. The target's own value is operand 0.
struct Transfer {
  Kernel kernel;
  Path path;
  int target_rank;
  std::int64_t phase;
  Buffer origin;
  Buffer result;
  Buffer target;
  std::unique_ptr<LiveStage> stage;
  bool succeeded = false;
};

bool issue(const Transfer& x, const EpochWindow& window) {
  using namespace operand;
  const Accumulate& function = *x.path.function;
  const MPI_Aint displacement = window.displacement(x.target_rank, x.target.address());
  const auto word = [](auto handle) { return constant("", handle); };
  const Operand count = number(x.origin.count());
  const Operand type = word(x.kernel.type->handle);
  const Operand op = word(x.kernel.op->handle);
  const Operand win = word(static_cast<MPI_Win>(window));
  if (function.is_fetch_and_op()) {
    for (std::int64_t offset = 0; offset < x.origin.bytes(); offset += x.kernel.type->extent) {
      if (!x.stage->call(function.name,
                         {word(x.origin.address() + offset), word(x.result.address() + offset),
                          type, number(x.target_rank), number(displacement + offset), op, win}))
        return false;
    }
    return true;
  }
  const Variable request = {kRequest, "request"};
  kit::Operands operands = {word(x.origin.address()), count, type};
  if (function.fetches) operands.insert(operands.end(), {word(x.result.address()), count, type});
  operands.insert(operands.end(),
                  {number(x.target_rank), number(displacement), count, type, op, win});
  if (function.gives_request) operands.push_back(output(request));
  return x.stage->call(function.name, operands) &&
         (!function.gives_request ||
          x.stage->then("MPI_Wait", {in_and_out(request), COMMTEST_CONSTANT(MPI_STATUS_IGNORE)}));
}

const char* name_of(Target target) {
  constexpr std::array kTargets = {"the next rank", "the origin", "the last rank from all"};
  return kTargets[static_cast<int>(target)];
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
    const std::vector<Path> paths = paths_for(*sweep.kernels.front().op, sweep.target, sync_);
    combine({size_of(sweep.kernels), size_of(paths), size_of(sweep.lengths)},
            [&](const Combination& at) {
              add(sweep.kernels[at[0]], paths[at[1]], sweep.lengths[at[2]]);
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
  void add(Kernel kernel, Path path, Length length) {
    constexpr int kMostSingleElements = 9;
    const Type& type = *kernel.type;
    int count = length.count(type);
    if (path.function->is_fetch_and_op()) count = std::clamp(count, 1, kMostSingleElements);
    if (used_ + Buffer::footprint(type, count) > kWindowBytes) flush();
    const std::array target_ranks = {(t_.rank() + 1) % t_.size(), t_.rank(), t_.size() - 1};
    const auto buffer = [&](std::byte* memory) {
      return Buffer(memory + used_, type, count, random().below(4));
    };
    Transfer x = {kernel,
                  path,
                  target_ranks[static_cast<int>(path.target)],
                  random().below(kMiB),
                  buffer(origins_.reserve(kWindowBytes)),
                  buffer(results_.reserve(kWindowBytes)),
                  buffer(window_.memory())};
    x.stage = begin({.function = path.function->name,
                     .arguments = {{"datatype", type.name},
                                   {"numbers", type.representation()},
                                   {"op", kernel.op->name},
                                   {"count", count},
                                   {"target_rank", name_of(path.target)}},
                     .title = kernel.name()});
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
    x.succeeded = issue(x, window_);
    // The request's completion, not the epoch's end, promises the fetched values.
    if (x.succeeded && x.path.function->gives_request) inspect_origin(x);
  }

  void inspect(Transfer& x) {
    if (!x.succeeded) return;
    if (!x.path.function->gives_request) inspect_origin(x);
    const Oracle& oracle = as_target(x);
    const std::int64_t phase = x.phase + t_.rank();
    if (x.path.target == Target::contended && t_.rank() != x.target_rank) {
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
    if (!x.path.function->fetches) return;
    if (x.path.target == Target::contended) {
      judge_.guards_intact(invocation(x), "the result buffer", x.result);
    } else {
      judge_.holds_result(invocation(x), "the result buffer", x.result,
                          {&oracle, Fold::before_mine, phase, x.result.count()});
    }
  }

  const Oracle& as_target(const Transfer& x) {
    return oracles_.get(x.kernel, {x.path.target == Target::contended ? t_.size() + 1 : 2, 0});
  }

  const Oracle& as_origin(const Transfer& x) {
    const bool contended = x.path.target == Target::contended;
    return oracles_.get(x.kernel,
                        contended ? Operands{t_.size() + 1, t_.rank() + 1} : Operands{2, 1});
  }

  static Invocation invocation(const Transfer& x) {
    return {x.path.function->name, x.kernel,
            [&x] {
              return ShownArguments{{"count", std::to_string(x.origin.count())},
                                    {"target_rank", name_of(x.path.target)}};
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
