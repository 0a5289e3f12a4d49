// Operators made by MPI_Op_create.

#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/mpi/checks.hpp"
#include "suites/op/kernels.hpp"
#include "suites/op/shapes.hpp"
#include "suites/op/topics.hpp"
#include "suites/op/user_operators.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;

void sweep_user_operator(Context& t, const Operator& op) {
  const DerivedTypes derived(t);
  Kernels kernels = {{&op, &derived.contiguous()}};
  for (const char* name : {"MPI_INT", "MPI_DOUBLE", "MPI_UINT64_T", "MPI_2INT", "MPI_BYTE"}) {
    kernels.push_back({&op, &type_named(name)});
  }
  const Lengths lengths = counts({1, 2, 3, 4, 9, 64, 257, 1025});
  ReductionSweep world(t, MPI_COMM_WORLD);
  world.cover(kernels, world.every_route(Forms::all, kLocal), lengths);
  world.cover(kernels, world.every_route(Forms::plain), lengths);
  world.cover(kernels, world.every_route(Forms::further), counts({2, 33}));
}

void sweep_long_vectors(Context& t) {
  const UserOperators user(t);
  const Kernel ordered = {&user.ordered(), &type_named("MPI_2INT")};
  const Kernel commutative = {&user.commutative(), &type_named("MPI_DOUBLE")};
  ReductionSweep world(t, MPI_COMM_WORLD);
  world.cover({ordered, commutative}, world.every_route(Forms::plain, kLocal), {{1, 66 * kKiB}});
  world.cover({ordered}, world.every_route(Forms::plain), {{1, 9 * kKiB}});
  world.cover({ordered, commutative}, world.one_route_each(Forms::all), {{3, 18 * kKiB}});
  world.cover({ordered}, world.one_route_each(Forms::plain), {{1, 132 * kKiB}});
  world.cover({ordered},
              world.one_route_each(Forms::plain, std::array{Call::reduce, Call::allreduce}),
              {{1, 520 * kKiB}});
}

void sweep_small_counts(Context& t, UserOperators::Counts kind) {
  const UserOperators user(t, kind);
  const Type* const type = &type_named("MPI_INT");
  const auto sweep = [&](ReductionSweep& on) {
    const Kernels kernels = {{&user.commutative(), type}, {&user.ordered(), type}};
    for (const Kernel& kernel : kernels) {
      on.cover({kernel}, on.every_route(Forms::all, kLocal), counts({0, 1, 2, 3}));
      on.cover({kernel}, on.every_route(Forms::plain), counts({0, 1, 2, 3}));
    }
    on.cover(kernels, on.every_route(Forms::further), counts({0, 3}));
  };
  sweep_on(t, shape::self(), sweep);
  sweep_on(t, shape::world(), sweep);
}

// Adds kNumber for each combination, so a result tells which function ran. It is associative.
template <int kNumber>
void numbered_sum(void* in, void* inout, int* len, MPI_Datatype* /*datatype*/) {
  for (int i = 0; i < *len; ++i) static_cast<int*>(inout)[i] += static_cast<int*>(in)[i] + kNumber;
}

constexpr int kMany = 64;
constexpr auto kNumberedSums = []<int... kNumbers>(std::integer_sequence<int, kNumbers...>) {
  return std::array<MPI_User_function*, kMany>{numbered_sum<kNumbers>...};
}(std::make_integer_sequence<int, kMany>());

struct Numbered {
  mpi::Op op;
  int number = 0;
  int commute = 0;
};

void check_own_function(Context& t, const Numbered& made) {
  const auto expect = [&](const char* call, int observed, int expected) {
    if (observed == expected) return t.passed();
    return t.fail(call,
                  shown_by(ProblemKind::wrong_callback, "does not call the operator's own function",
                           fmt::format("function {}", made.number), std::to_string(expected),
                           std::to_string(observed)));
  };
  const int one = 1;
  int result = 0;
  if (CHECK_MPI(t, MPI_Reduce_local(&one, &result, 1, MPI_INT, made.op))) {
    expect("MPI_Reduce_local", result, 1 + made.number);
  }
  if (CHECK_MPI(t, MPI_Allreduce(&one, &result, 1, MPI_INT, made.op, MPI_COMM_WORLD))) {
    expect("MPI_Allreduce", result, t.size() + (t.size() - 1) * made.number);
  }
  int commute = -1;
  if (CHECK_MPI(t, MPI_Op_commutative(made.op, &commute))) {
    t.equal("MPI_Op_commutative", commute != 0, made.commute != 0);
  }
}

// The standard allows a limit on live operators. One below 32 would be of no use to anyone.
std::size_t create_many(Context& t, std::vector<Numbered>& made) {
  constexpr int kAtLeast = 32;
  int count = 0;
  for (; count < kMany; ++count) {
    made[count].number = count;
    made[count].commute = count % 2;
    MPI_Op op = MPI_OP_NULL;
    if (TRY_MPI(t, MPI_Op_create(kNumberedSums[count], count % 2, &op)) != MPI_SUCCESS) break;
    made[count].op = mpi::Op(op);
  }
  t.warn_unless(count >= kAtLeast, "MPI_Op_create",
                {ProblemKind::wrong_error, fmt::format("allows only {} operators at once", count),
                 fmt::format("at least {} operators", kAtLeast), std::to_string(count)});
  PMPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  return count;
}

void many_alive(Context& t) {
  std::vector<Numbered> made(kMany);
  made.resize(create_many(t, made));
  for (const auto& one : made) check_own_function(t, one);

  // A recycled handle must forget its function and its flag, and leave its neighbours alone.
  for (const std::size_t stride : {3, 1}) {
    const auto scope = t.scope("after operators were freed and made again");
    for (std::size_t i = 0; i < made.size(); i += stride) {
      CHECK_MPI(t, MPI_Op_free(made[i].op.address()));
      made[i].op.release();
    }
    for (std::size_t i = 0; i < made.size(); i += stride) {
      Numbered& one = made[i];
      one.number = (one.number + 5) % kMany;
      one.commute = 1 - one.commute;
      SETUP_MPI(t, MPI_Op_create(kNumberedSums[one.number], one.commute, one.op.address()));
    }
    for (const auto& one : made) check_own_function(t, one);
  }
}

// Each operator is freed at once, so the next one may be given its handle.
void freed_while_pending(Context& t) {
  constexpr int kPending = 8;
  const int one = 1;
  std::array<int, kPending> results{};
  std::array<MPI_Request, kPending> requests{};
  for (int i = 0; i < kPending; ++i) {
    MPI_Op op = MPI_OP_NULL;
    SETUP_MPI(t, MPI_Op_create(kNumberedSums[i], i % 2, &op));
    SETUP_MPI(t, MPI_Iallreduce(&one, &results[i], 1, MPI_INT, op, MPI_COMM_WORLD, &requests[i]));
    CHECK_MPI(t, MPI_Op_free(&op));
  }
  if (!CHECK_MPI(t, MPI_Waitall(kPending, requests.data(), MPI_STATUSES_IGNORE))) return;
  std::array<int, kPending> expected{};
  for (int i = 0; i < kPending; ++i) expected[i] = t.size() + (t.size() - 1) * i;
  t.equal("MPI_Iallreduce with operators that were freed meanwhile", results, expected);
}

}  // namespace

harness::Cases user_cases() {
  const char* const source = "User-Defined Reduction Operations";
  return {
      {.id = "op.user.commutative",
       .claim = "A commutative user operator combines every rank's data once, and its function "
                "gets the caller's datatype.",
       .source = source,
       .run = [](Context& t) { sweep_user_operator(t, UserOperators(t).commutative()); }},
      {.id = "op.user.noncommutative",
       .claim = "A non-commutative user operator combines the operands in rank order, at any root.",
       .source = source,
       .run = [](Context& t) { sweep_user_operator(t, UserOperators(t).ordered()); },
       .swept = {names_of_collectives()}},
      {.id = "op.user.long",
       .claim = "User operators are right on long vectors, which a library may cut into pieces.",
       .source = source,
       .run = sweep_long_vectors,
       .swept = {names_of_collectives()}},
      {.id = "op.user.small_counts",
       .claim = "User operators work with counts 0 to 3, on one process and on all.",
       .source = source,
       .run = [](Context& t) { sweep_small_counts(t, UserOperators::Counts::plain); }},
      {.id = "op.user.large_count",
       .claim = "An operator from MPI_Op_create_c works in every form of every reduction.",
       .source = source,
       .needs = {.symbols = {"MPI_Op_create_c"}},
       .run = [](Context& t) { sweep_small_counts(t, UserOperators::Counts::large); }},
      {.id = "op.user.many",
       .claim = "Each of 64 live operators keeps its own function and flag, also after others are "
                "freed and made again.",
       .source = source,
       .run = many_alive},
      {.id = "op.user.freed_while_pending",
       .claim = "A nonblocking reduction completes with its operator even if that is freed first.",
       .source = "Opaque Objects",
       .run = freed_while_pending},
  };
}

}  // namespace commtest::suites::op
