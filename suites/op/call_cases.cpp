// Each collective across the sizes and roots at which libraries switch algorithm.

#include "suites/op/kernels.hpp"
#include "suites/op/sweep.hpp"
#include "suites/op/topics.hpp"
#include "suites/op/user_operators.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;

Kernels assorted_kernels() {
  return {kernel_named("MPI_SUM", "MPI_INT"),      kernel_named("MPI_SUM", "MPI_DOUBLE"),
          kernel_named("MPI_MAX", "MPI_FLOAT"),    kernel_named("MPI_MIN", "MPI_LONG"),
          kernel_named("MPI_BXOR", "MPI_UINT8_T"), kernel_named("MPI_MAXLOC", "MPI_DOUBLE_INT")};
}

// Around the number of ranks, where blocks become empty, and around powers of two.
Lengths short_lengths(int ranks) {
  Lengths lengths = counts({0, 1, 2, 3, 4, 5, 6, 7, 10, 100, 1000, ranks - 1, ranks, ranks + 1});
  for (int bytes = 64; bytes <= 32 * kKiB; bytes *= 2) {
    for (const int step : {-1, 0, 1}) lengths.push_back({step, bytes});
  }
  return lengths;
}

void across_sizes(Context& t, Call call) {
  ReductionSweep world(t, MPI_COMM_WORLD);
  const std::array calls = {call};
  const Kernels kernels = assorted_kernels();
  world.cover(kernels, world.every_route(Forms::plain, calls), short_lengths(t.size()));
  world.cover(kernels, world.one_route_each(Forms::further, calls), short_lengths(t.size()));
  world.cover({kernels[0], kernels[1]}, world.every_route(Forms::all, calls), counts({0, 1, 1000}));
  world.cover({kernels[0], kernels[1]}, world.every_route(Forms::plain, calls),
              {{0, 64 * kKiB}, {1, 256 * kKiB}});
  world.cover({kernels[0]}, world.every_route(Forms::further, calls), {{1, 64 * kKiB}});
}

void at_megabytes(Context& t, Call call) {
  ReductionSweep world(t, MPI_COMM_WORLD);
  const std::array calls = {call};
  const Kernels kernels = assorted_kernels();
  world.cover({kernels[0]}, world.every_route(Forms::plain, calls), {{3, kMiB}});
  world.cover({kernels[0]}, world.one_route_each(Forms::further, calls), {{1, 520 * kKiB}});
  world.cover({kernels[1]}, world.one_route_each(Forms::plain, calls), {{1, 4 * kMiB}});
  if (t.settings().thorough) {
    world.cover(kernels, world.every_route(Forms::plain, calls), {{0, 2 * kMiB}, {5, 16 * kMiB}});
  }
}

// In a large job the other cases keep to one sample of roots. Here each form has another.
void at_every_root(Context& t) {
  ReductionSweep world(t, MPI_COMM_WORLD);
  const Kernel kernel = kernel_named("MPI_SUM", "MPI_INT");
  int shift = 0;
  for (Route route : world.every_route(Forms::all, std::array{Call::reduce})) {
    if (route.root != 0) continue;
    for (const int root : world.sample_of_members()) {
      route.root = (root + shift) % t.size();
      world.run({kernel, route, {33}, route.root % kVariants});
    }
    ++shift;
  }
}

void in_place_at_other_roots(Context& t) {
  const UserOperators user(t);
  ReductionSweep world(t, MPI_COMM_WORLD);
  Kernels kernels = assorted_kernels();
  kernels.push_back({&user.ordered(), &type_named("MPI_2INT")});
  int turn = 0;
  for (const Route& route : world.every_route(Forms::all, std::array{Call::reduce})) {
    if (!route.in_place || route.root == 0 || route.function->mode != Mode::blocking) continue;
    const auto run = [&](Kernel kernel, int bytes) {
      world.run({kernel, route, {1, bytes}, turn++ % kVariants});
    };
    for (const Kernel& kernel : kernels) {
      for (const int bytes : {2 * kKiB, 8 * kKiB, 32 * kKiB}) run(kernel, bytes);
    }
    run(kernels[1], 256 * kKiB);
    run(kernels[0], kMiB);
  }
}

const char* section_of(Call call) {
  constexpr std::array kSections = {"Reduce",         "All-Reduce",     "Inclusive Scan",
                                    "Exclusive Scan", "Reduce-Scatter", "Reduce-Scatter"};
  return kSections[static_cast<int>(call)];
}

}  // namespace

harness::Cases call_cases() {
  harness::Cases cases;
  for (const Call call : kCollectives) {
    const std::string name = name_of(call);
    cases.push_back({.id = case_id(name, "sizes"),
                     .claim = "Every form of " + name +
                              " is right from 0 elements to 256 KiB, in place or not, and writes "
                              "nothing but its result.",
                     .source = section_of(call),
                     .run = [call](Context& t) { across_sizes(t, call); },
                     .swept = {{name}}});
    cases.push_back({.id = case_id(name, "megabytes"),
                     .claim = name + " is right on vectors of several MiB.",
                     .source = section_of(call),
                     .run = [call](Context& t) { at_megabytes(t, call); },
                     .swept = {{name}}});
  }
  cases.push_back({.id = "op.reduce.in_place",
                   .claim = "MPI_Reduce of a long vector works in place at other roots than 0.",
                   .source = "Reduce",
                   .needs = {.ranks = 2},
                   .run = in_place_at_other_roots});
  cases.push_back({.id = "op.reduce.roots",
                   .claim = "Every form of MPI_Reduce gives the result to the root alone, "
                            "whichever rank that is.",
                   .source = "Reduce",
                   .run = at_every_root,
                   .swept = {{"MPI_Reduce"}}});
  return cases;
}

}  // namespace commtest::suites::op
