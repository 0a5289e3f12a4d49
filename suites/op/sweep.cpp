#include "suites/op/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "suites/op/user_operators.hpp"

namespace commtest::suites::op {
namespace {

// Fresh pages cost more than the reductions, so all cases use the same.
Arena send_arena;
Arena receive_arena;

// A prime that is no oracle's period, so that successive calls get different data.
constexpr int kPhaseStep = 37;

bool is_among(const Function& function, Forms forms, std::span<const Call> calls) {
  return std::ranges::count(calls, function.call) > 0 &&
         (forms == Forms::all || function.is_plain() == (forms == Forms::plain));
}

std::string describe_root(int root) {
  if (root == MPI_ROOT) return "MPI_ROOT";
  return root == MPI_PROC_NULL ? "MPI_PROC_NULL" : std::to_string(root);
}

ShownArguments describe_arguments(Call call, const Role& role) {
  constexpr std::size_t kShown = 8;
  ShownArguments list;
  if (role.in_place) list.emplace_back("sendbuf", "MPI_IN_PLACE");
  if (call == Call::reduce_scatter) {
    const auto shown = std::span(role.recvcounts).first(std::min(kShown, role.recvcounts.size()));
    list.emplace_back("recvcounts", fmt::format("{{{}{}}}", fmt::join(shown, ", "),
                                                role.recvcounts.size() > kShown ? ", ..." : ""));
  } else {
    list.emplace_back(call == Call::reduce_scatter_block ? "recvcount" : "count",
                      std::to_string(role.count));
  }
  if (call == Call::reduce) list.emplace_back("root", describe_root(role.root));
  return list;
}

// The buffers of one trial on this rank, and what goes into and must come out of them.
class LiveVectors : public Vectors {
 public:
  LiveVectors(const Trial& trial, const Role& role, const Oracle& sent, const Oracle& received,
              std::int64_t phase, Judge& judge)
      : invocation{trial.route.function->name, trial.kernel,
                   [&] { return describe_arguments(trial.route.function->call, role); }},
        role_(role),
        is_local_(trial.route.function->call == Call::local),
        sent_(sent),
        received_(received),
        sendbuf_(send_arena.buffer(*trial.kernel.type, role.in_place ? 0 : role.supplied,
                                   kSendSkews[trial.variant])),
        recvbuf_(receive_arena.buffer(*trial.kernel.type,
                                      role.in_place ? role.supplied : role.received,
                                      kReceiveSkews[trial.variant])),
        phase_(phase),
        judge_(judge) {}

  Operand sendbuf() const override { return operand::constant("", sendbuf_.address()); }
  Operand recvbuf() const override { return operand::constant("", recvbuf_.address()); }

  void load(int start) override {
    sendbuf_.fill(sent_.input(), phase_at(start));
    if (role_.in_place || is_local_) {
      recvbuf_.fill(received_.input_in_place(), phase_at(start));
    } else {
      recvbuf_.blank();
    }
  }

  void check(int start) override {
    const std::int64_t phase = phase_at(start);
    const char* const output = is_local_ ? "inoutbuf" : "recvbuf";
    if (!role_.in_place)
      judge_.still_holds(invocation, is_local_ ? "inbuf" : "sendbuf", sendbuf_, sent_.input(),
                         phase);
    switch (role_.output) {
      case Role::Output::result:
        judge_.holds_result(
            invocation, output, recvbuf_,
            {&received_, role_.fold, phase + role_.first, role_.received, role_.first});
        break;
      case Role::Output::insignificant:
        judge_.still_blank(invocation, output, recvbuf_);
        break;
      case Role::Output::undefined:
        judge_.guards_intact(invocation, output, recvbuf_);
        break;
    }
    if (invocation.kernel.op->user_defined) {
      judge_.check(invocation, !user_function_got_another_datatype(), ProblemKind::wrong_callback,
                   "passes the user function another datatype than the caller's");
    }
  }

  const Invocation invocation;

 private:
  std::int64_t phase_at(int start) const { return phase_ + start * kPhaseStep; }

  const Role& role_;
  bool is_local_;
  const Oracle& sent_;
  const Oracle& received_;
  Buffer sendbuf_;
  Buffer recvbuf_;
  std::int64_t phase_;
  Judge& judge_;
};

}  // namespace

Lengths counts(std::initializer_list<int> elements) {
  Lengths lengths;
  for (const int count : elements) lengths.push_back({count});
  return lengths;
}

ReductionSweep::ReductionSweep(harness::Context& t, const Communicator& members)
    : Sweep(t, members, ""), operands_(members, t.rank()), judge_(t) {}

void ReductionSweep::release_memory() { send_arena = receive_arena = {}; }

Routes ReductionSweep::routes_of(const Function& function) const {
  const Call call = function.call;
  if (operands_.remote && (call == Call::scan || call == Call::exscan)) return {};
  Routes routes;
  for (const int root : call == Call::reduce ? sample_of_members() : std::vector{0}) {
    routes.push_back({&function, root, false});
    if (!operands_.remote && call != Call::local) routes.push_back({&function, root, true});
  }
  return routes;
}

Routes ReductionSweep::every_route(Forms forms, std::span<const Call> calls) const {
  Routes routes;
  for (const Function& function : functions()) {
    if (is_among(function, forms, calls)) {
      std::ranges::copy(routes_of(function), std::back_inserter(routes));
    }
  }
  return routes;
}

Routes ReductionSweep::one_route_each(Forms forms, std::span<const Call> calls) {
  if (is_thorough()) return every_route(forms, calls);
  Routes routes;
  for (const Function& function : functions()) {
    if (!is_among(function, forms, calls)) continue;
    const Routes choices = routes_of(function);
    if (!choices.empty()) routes.push_back(choices[Random(turn_++).below(choices.size())]);
  }
  return routes;
}

void ReductionSweep::cover(const Kernels& kernels, const Routes& routes, const Lengths& lengths) {
  const int longest = std::max({size_of(kernels), size_of(routes), size_of(lengths)});
  const int trials = size_of(kernels) * size_of(routes) * size_of(lengths);
  // Variants must not multiply a short list of costly trials, so there they take turns.
  const bool take_turns = !is_thorough() && trials < longest * kVariants;
  combine({size_of(kernels), size_of(routes), size_of(lengths), take_turns ? 1 : kVariants},
          [&](const Combination& at) {
            const int variant = take_turns ? Random(turn_++).below(kVariants) : at[3];
            run({kernels[at[0]], routes[at[1]], lengths[at[2]], variant});
          });
}

void ReductionSweep::run(const Trial& trial) {
  const Role role = role_in(trial, operands_);
  const std::int64_t phase =
      std::exchange(phase_, phase_ + trial.starts() * kPhaseStep) + kPhaseStep;
  const auto stage = begin(key_of(trial, role, phase));
  if (!stage) return;
  const bool local = trial.route.function->call == Call::local;
  const int rank = context().rank();
  const Operands sent = local ? Operands{2, 0, rank} : operands_.local;
  const Operands received = local ? Operands{2, 1, rank} : operands_.remote.value_or(sent);
  LiveVectors vectors(trial, role, oracles_.get(trial.kernel, sent),
                      oracles_.get(trial.kernel, received), phase, judge_);
  stage->on_error = [&](harness::Symptom symptom) {
    judge_.fail(vectors.invocation, std::move(symptom));
  };
  expect_in_user_function(*trial.kernel.type);
  perform(*stage, trial, role,
          {operand::constant("", trial.kernel.type->handle),
           operand::constant("", trial.kernel.op->handle), comm()},
          vectors);
}

}  // namespace commtest::suites::op
