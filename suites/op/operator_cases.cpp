// Each predefined operator on each of its datatypes.

#include <fmt/format.h>

#include <algorithm>

#include "suites/op/kernels.hpp"
#include "suites/op/sweep.hpp"
#include "suites/op/topics.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;

constexpr std::array kAllreduce = {Call::allreduce};

// Every length of tail after a 64-byte vector loop, then both sides of its unrollings.
Lengths around_vector_widths() {
  Lengths lengths;
  for (int count = 0; count <= 67; ++count) lengths.push_back({count});
  for (const int count : {128, 256, 512, 1024, 4096}) {
    for (const int step : {-1, 0, 1}) lengths.push_back({count + step});
  }
  return lengths;
}

// Neighbouring ranks share the work, so a host with four of them tries all of it on its own vector
// unit.
template <class T>
std::vector<T> my_share(const Context& t, const std::vector<T>& all) {
  const std::size_t sharers = t.settings().thorough ? 1 : std::min(t.size(), 4);
  std::vector<T> mine;
  for (std::size_t i = t.rank() % sharers; i < all.size(); i += sharers) mine.push_back(all[i]);
  return mine;
}

void locally(Context& t, const Kernels& kernels, const Kernels& common) {
  ReductionSweep self(t, MPI_COMM_SELF);
  const Routes routes = self.every_route(Forms::all, kLocal);
  self.cover(kernels, routes, my_share(t, around_vector_widths()));
  self.cover(my_share(t, kernels), routes, {{7, 132 * kKiB}});
  self.cover(my_share(t, common), routes, {{1, kMiB}});
}

void collectively(Context& t, const Kernels& kernels, const Kernels& common) {
  ReductionSweep world(t, MPI_COMM_WORLD);
  world.cover(kernels, world.every_route(Forms::plain), counts({1, 3, 17, 32, 100}));
  world.cover(kernels, world.one_route_each(Forms::further), counts({19, 67}));
  world.cover(kernels, world.one_route_each(Forms::plain), counts({1031}));
  world.cover(kernels, world.one_route_each(Forms::plain, kAllreduce), {{3, 66 * kKiB}});
  world.cover(common, world.one_route_each(Forms::plain), {{5, 40 * kKiB}});
  world.cover(common, world.one_route_each(Forms::plain, kAllreduce), {{1, 264 * kKiB}});
}

struct TypeGroup {
  const char* name;
  unsigned families;
  const char* description;
};

constexpr TypeGroup kTypeGroups[] = {
    {"signed", kCSigned, "the signed C integers"},
    {"unsigned", kCUnsigned, "the unsigned C integers"},
    {"fortran", kFortranInteger, "the Fortran integers"},
    {"address", kMultiLanguage, "MPI_AINT, MPI_OFFSET and MPI_COUNT"},
    {"real", kFloatingPoint, "the floating-point types"},
    {"complex", kComplex, "the complex types"},
    {"logical", kBool | kFortranLogical, "the logical types"},
    {"byte", kByte, "MPI_BYTE"},
    {"pairs", kValueAndIndex, "the pairs of value and index"},
};

void on_group(Context& t, const Operator& op, const TypeGroup& group) {
  const Kernels kernels = permitted_kernels(op, group.families);
  if (kernels.empty()) t.unsupported(fmt::format("the library has none of {}", group.description));
  const Kernels common = common_kernels(op, group.families);
  locally(t, kernels, common);
  collectively(t, kernels, common);
}

void with_ties(Context& t, const Operator& op) {
  Operator tied = op;
  tied.draw = draw_ties;
  ReductionSweep world(t, MPI_COMM_WORLD);
  const Kernels kernels = permitted_kernels(tied);
  world.cover(kernels, world.every_route(Forms::all, kLocal), counts({127}));
  world.cover(kernels, world.every_route(Forms::plain), counts({1, 7, 64, 127}));
  world.cover(kernels, world.one_route_each(Forms::further), counts({67}));
}

}  // namespace

harness::Cases operator_cases() {
  harness::Cases cases;
  for (const Operator& op : reduction_operators()) {
    const bool located = op.families == kValueAndIndex;
    const char* const source = located ? "MINLOC and MAXLOC" : "Predefined Reduction Operations";
    for (const TypeGroup& group : kTypeGroups) {
      if ((op.families & group.families) == 0) continue;
      cases.push_back({.id = case_id(op.name, group.name),
                       .claim = fmt::format("{} gives {} on {}, in every form of every reduction.",
                                            op.name, op.meaning, group.description),
                       .source = source,
                       .run = [&op, &group](Context& t) { on_group(t, op, group); }});
    }
    if (!located) continue;
    cases.push_back(
        {.id = case_id(op.name, "tie"),
         .claim = op.name + " gives the lowest index among equal values, whichever rank has it.",
         .source = source,
         .run = [&op](Context& t) { with_ties(t, op); }});
  }
  return cases;
}

}  // namespace commtest::suites::op
