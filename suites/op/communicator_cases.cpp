// Reductions on other communicators than the world.

#include <fmt/format.h>

#include <set>

#include "suites/op/kernels.hpp"
#include "suites/op/shapes.hpp"
#include "suites/op/topics.hpp"
#include "suites/op/user_operators.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;

// What every shape of communicator gets: each predefined operator, and both user operators.
class Survey {
 public:
  using ModeFilter = std::function<bool(Mode)>;

  explicit Survey(
      Context& t, ModeFilter wanted = [](Mode) { return true; })
      : user_(t), wanted_(std::move(wanted)) {}

  SweepOn sweep() const {
    return [this](ReductionSweep& on) { run(on); };
  }

 private:
  void run(ReductionSweep& on) const {
    const Kernel ordered = {&user_.ordered(), &type_named("MPI_2INT")};
    const Kernels main = {kernel_named("MPI_SUM", "MPI_INT"), kernel_named("MPI_MAX", "MPI_DOUBLE"),
                          ordered};
    Kernels each = {{&user_.commutative(), &type_named("MPI_INT")}};
    for (const Operator& op : reduction_operators()) each.push_back(common_kernels(op).back());

    const auto sweep = [&](const Kernels& kernels, Routes routes, const Lengths& lengths) {
      std::erase_if(routes, [&](const Route& route) { return !wanted_(route.function->mode); });
      on.cover(kernels, routes, lengths);
    };
    sweep(main, on.every_route(Forms::all), counts({0, 1, 37}));
    sweep(each, on.one_route_each(Forms::plain), counts({5, 130}));
    sweep({main[0], ordered}, on.one_route_each(Forms::all), {{1, 9 * kKiB}});
    sweep({main[0]}, on.one_route_each(Forms::plain), {{1, 132 * kKiB}});
  }

  UserOperators user_;
  ModeFilter wanted_;
};

void on_self(Context& t) { sweep_on(t, shape::self(), Survey(t).sweep()); }

void on_smaller(Context& t) { sweep_on_smaller(t, Survey(t).sweep()); }

void on_reordered(Context& t) {
  const Survey survey(t);
  sweep_on(t, shape::reversed(), survey.sweep());
  sweep_on(t, shape::odd_first(), survey.sweep());
}

void on_duplicate(Context& t) {
  sweep_on(t, shape::duplicate_of(shape::world()), Survey(t).sweep(), "a duplicate of the world");
}

void on_intercommunicators(Context& t, bool persistent) {
  const Survey survey(t, [=](Mode mode) { return (mode == Mode::persistent) == persistent; });
  for (const int low : std::set{1, t.size() / 2}) {
    sweep_on(t, shape::inter(low), survey.sweep(),
             fmt::format("an intercommunicator of {} and {} ranks", low, t.size() - low));
  }
}

void on_table(Context& t) {
  const auto comms = table_communicators(t);
  if (comms.empty()) t.skip("needs as many ranks as the rank table has");
  const Survey survey(t);
  for (const auto& one : comms) sweep_on(t, one.comm, "the ranks of " + one.name, survey.sweep());
}

}  // namespace

harness::Cases communicator_cases(const harness::Settings& settings) {
  const char* const source = "Global Reduction Operations";
  harness::Cases cases = {
      {.id = "op.comm.self",
       .claim = "A reduction over one process gives its input.",
       .source = source,
       .run = on_self},
      {.id = "op.comm.duplicate",
       .claim = "Reductions are right on a duplicate of the world.",
       .source = source,
       .run = on_duplicate},
      {.id = "op.comm.reordered",
       .claim = "Roots, blocks and the order of operands follow the communicator's ranks, not the "
                "world's.",
       .source = source,
       .needs = {.ranks = 2},
       .run = on_reordered},
      {.id = "op.comm.smaller",
       .claim = "Reductions are right on communicators of each smaller size, side by side.",
       .source = source,
       .needs = {.ranks = 3},
       .run = on_smaller,
       .swept = {names_of_collectives()}},
      {.id = "op.comm.inter",
       .claim = "On an intercommunicator, each group gets the reduction of the other's data.",
       .source = "Applying Collective Operations to Intercommunicators",
       .needs = {.ranks = 2},
       .run = [](Context& t) { on_intercommunicators(t, false); },
       .swept = {.inter = names_of_collectives()}},
      {.id = "op.comm.inter_persistent",
       .claim = "Persistent reductions are right on an intercommunicator.",
       .source = "Persistent Collective Operations",
       .needs = {.ranks = 2, .symbols = {"MPI_Allreduce_init"}},
       .run = [](Context& t) { on_intercommunicators(t, true); }},
  };
  if (settings.table) {
    cases.push_back({.id = "op.comm.table",
                     .claim = "Reductions are right within each server, device position and pod of "
                              "the rank table.",
                     .source = source,
                     .run = on_table});
  }
  return cases;
}

}  // namespace commtest::suites::op
