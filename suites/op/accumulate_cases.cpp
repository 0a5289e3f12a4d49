// Each predefined operator on each of its datatypes, through the one-sided accumulate functions.

#include <fmt/format.h>

#include <algorithm>

#include "suites/op/accumulate.hpp"
#include "suites/op/kernels.hpp"
#include "suites/op/shapes.hpp"
#include "suites/op/topics.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;

constexpr const char* kSource = "Accumulate Functions";

std::vector<const Operator*> accumulate_operators() {
  std::vector<const Operator*> all;
  for (const auto* operators : {&reduction_operators(), &one_sided_operators()}) {
    for (const Operator& op : *operators) all.push_back(&op);
  }
  return all;
}

// Libraries reach these kinds by different code, so each has cases of its own.
enum class Kind { c, address, fortran, padded };

Kind kind_of(const Type& type) {
  if (type.fortran) return Kind::fortran;
  if (type.is(kMultiLanguage)) return Kind::address;
  int size = 0;
  for (const Field& field : type.fields) size += field.scalar->size;
  return size < type.extent ? Kind::padded : Kind::c;
}

Kernels of_kind(Kernels kernels, Kind kind) {
  std::erase_if(kernels, [&](const Kernel& kernel) { return kind_of(*kernel.type) != kind; });
  return kernels;
}

// Lengths and targets that would cost too much with every datatype.
std::vector<AccumulateSweep> on_common_types(const Operator& op, Kind kind) {
  const Kernels common = of_kind(common_kernels(op), kind);
  if (common.empty()) return {};
  return {{common, Target::next, counts({0, 1031})},
          {{common.front()}, Target::next, {{1, 66 * kKiB}}},
          {common, Target::self, counts({1, 35})},
          {common, Target::contended, counts({1, 35})}};
}

void on_c_types(Context& t, const Operator& op) {
  std::vector<AccumulateSweep> sweeps = on_common_types(op, Kind::c);
  sweeps.insert(sweeps.begin(),
                {of_kind(permitted_kernels(op), Kind::c), Target::next, counts({1, 5, 70})});
  sweep_accumulates(t, Flavour::allocate, sweeps);
}

struct Group {
  const char* name;
  Flavour flavour;
  Kind kind;
  std::vector<MPI_Op> operators;  // all, if empty
  const char* description;
};

// A window over the program's own memory is often reached through the network's atomics.
std::vector<Group> groups() {
  using enum Flavour;
  return {
      {"address", allocate, Kind::address, {}, "on MPI_AINT, MPI_OFFSET and MPI_COUNT"},
      {"fortran", allocate, Kind::fortran, {}, "on Fortran datatypes"},
      {"padded", allocate, Kind::padded, {}, "on pairs that hold padding"},
      {"created_arithmetic", create, Kind::c, {MPI_SUM, MPI_PROD}, "with MPI_SUM and MPI_PROD"},
      {"created_extremes",
       create,
       Kind::c,
       {MPI_MIN, MPI_MAX, MPI_MINLOC, MPI_MAXLOC},
       "a minimum or maximum"},
      {"created_logical",
       create,
       Kind::c,
       {MPI_LAND, MPI_LOR, MPI_LXOR},
       "with a logical operator"},
      {"created_bitwise",
       create,
       Kind::c,
       {MPI_BAND, MPI_BOR, MPI_BXOR},
       "with a bitwise operator"},
      {"created_replace",
       create,
       Kind::c,
       {MPI_REPLACE, MPI_NO_OP},
       "with MPI_REPLACE and MPI_NO_OP"},
      {"created_padded", create, Kind::padded, {}, "on pairs that hold padding"},
  };
}

void on_group(Context& t, const Group& group) {
  std::vector<AccumulateSweep> sweeps;
  for (const Operator* op : accumulate_operators()) {
    if (!group.operators.empty() && std::ranges::count(group.operators, op->handle) == 0) continue;
    const Kernels kernels = of_kind(permitted_kernels(*op), group.kind);
    if (!kernels.empty()) sweeps.push_back({kernels, Target::next, counts({3, 35})});
    if (group.flavour == Flavour::allocate)
      std::ranges::move(on_common_types(*op, group.kind), std::back_inserter(sweeps));
  }
  if (sweeps.empty()) t.unsupported("the library has none of these datatypes");
  sweep_accumulates(t, group.flavour, sweeps);
}

harness::Case group_case(const Group& group) {
  const bool created = group.flavour == Flavour::create;
  return {.id = fmt::format("op.rma.{}", group.name),
          .claim = fmt::format("Accumulating {} is right on a window from {}.", group.description,
                               created ? "MPI_Win_create" : "MPI_Win_allocate"),
          .source = kSource,
          .needs = {.ranks = created ? 2 : 1},
          .run = [group](Context& t) { on_group(t, group); }};
}

// A library may recycle a request object without clearing what its last use left in it.
void after_other_requests(Context& t) {
  const Kernels sum = {kernel_named("MPI_SUM", "MPI_INT")};
  sweep_on(t, shape::world(), [&](ReductionSweep& on) {
    on.cover(sum, on.one_route_each(Forms::further), counts({3}));
  });
  sweep_accumulates(t, Flavour::create, {{sum, Target::next, counts({3, 35})}});
}

}  // namespace

harness::Cases accumulate_cases() {
  harness::Cases cases;
  for (const Operator* op : accumulate_operators()) {
    cases.push_back({.id = case_id(op->name, "rma"),
                     .claim = fmt::format("Accumulating with {} on a C datatype leaves {} in the "
                                          "target, and fetches the old value.",
                                          op->name, op->meaning),
                     .source = kSource,
                     .run = [op](Context& t) { on_c_types(t, *op); }});
  }
  for (const Group& group : groups()) cases.push_back(group_case(group));
  cases.push_back(
      {.id = "op.rma.after_other_requests",
       .claim = "Request-based accumulates are right after nonblocking and persistent reductions.",
       .source = "Request-based RMA Communication Operations",
       .needs = {.ranks = 2},
       .run = after_other_requests});
  return cases;
}

}  // namespace commtest::suites::op
