// What the one-sided accumulate functions promise beyond the value of one call.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/mpi/checks.hpp"
#include "suites/kit/epoch_window.hpp"
#include "suites/op/kernels.hpp"
#include "suites/op/topics.hpp"

namespace commtest::suites::op {
namespace {

using harness::Context;

int next_rank(const Context& t) { return (t.rank() + 1) % t.size(); }
int previous_rank(const Context& t) { return (t.rank() + t.size() - 1) % t.size(); }

template <class T>
T& contents(const EpochWindow& window) {
  return *reinterpret_cast<T*>(window.memory());
}

void tickets_are_unique(Context& t, const EpochWindow& win, Sync sync) {
  constexpr int kEach = 16;
  const long one = 1;
  long& counter = contents<long>(win);
  std::array<long, kEach> mine{};
  const auto draw = [&] {
    const MPI_Aint at = win.displacement(0, &counter);
    for (long& ticket : mine) {
      CHECK_MPI(t, MPI_Fetch_and_op(&one, &ticket, MPI_LONG, 0, at, MPI_SUM, win));
    }
  };
  win.epoch(
      sync, [&] { counter = 0; }, draw,
      [&] { t.equal("the counter", counter, t.rank() == 0 ? kEach * t.size() : 0); });

  std::vector<long> all(t.rank() == 0 ? kEach * t.size() : 0);
  SETUP_MPI(
      t, MPI_Gather(mine.data(), kEach, MPI_LONG, all.data(), kEach, MPI_LONG, 0, MPI_COMM_WORLD));
  std::ranges::sort(all);
  for (long i = 0; i < std::ssize(all); ++i) {
    if (!t.equal("the fetched values of the counter, sorted", all[i], i)) break;
  }
}

// The default accumulate_ops hint allows one operator and MPI_NO_OP on a location at a time.
void issue_order_holds(Context& t, const EpochWindow& win, Sync sync) {
  constexpr int kSteps = 8;
  int& cell = contents<int>(win);
  std::array<int, kSteps> written{};
  std::array<int, kSteps> read{};
  std::iota(written.begin(), written.end(), 100 * (t.rank() + 1));
  const auto write_and_read = [&] {
    const int target = next_rank(t);
    const MPI_Aint at = win.displacement(target, &cell);
    for (int i = 0; i < kSteps; ++i) {
      CHECK_MPI(t,
                MPI_Accumulate(&written[i], 1, MPI_INT, target, at, 1, MPI_INT, MPI_REPLACE, win));
      // With MPI_NO_OP, the origin arguments are ignored.
      CHECK_MPI(t, MPI_Get_accumulate(nullptr, 0, MPI_INT, &read[i], 1, MPI_INT, target, at, 1,
                                      MPI_INT, MPI_NO_OP, win));
    }
  };
  win.epoch(
      sync, [&] { cell = -1; }, write_and_read,
      [&] {
        t.equal("what MPI_NO_OP reads after each MPI_REPLACE", read, written);
        t.equal("the target after the last MPI_REPLACE", cell,
                100 * (previous_rank(t) + 1) + kSteps - 1);
      });
}

using Row = std::array<int, 8>;

void check_row(Context& t, const char* call, const char* subject, const Row& observed,
               const Row& expected) {
  if (observed == expected) {
    t.passed();
    return;
  }
  t.fail(subject,
         shown_by(ProblemKind::wrong_value, "holds wrong values", "", harness::show(expected),
                  harness::show(observed))
             .about(subject),
         {call});
}

void strides_are_followed(Context& t, const EpochWindow& win, Sync sync) {
  mpi::Datatype every_third;
  mpi::Datatype every_second;
  SETUP_MPI(t, MPI_Type_vector(3, 1, 3, MPI_INT, every_third.address()));
  SETUP_MPI(t, MPI_Type_vector(3, 1, 2, MPI_INT, every_second.address()));
  SETUP_MPI(t, MPI_Type_commit(every_third.address()));
  SETUP_MPI(t, MPI_Type_commit(every_second.address()));

  Row& row = contents<Row>(win);
  const Row origin = {100, -1, 200, -1, 300, -1, -1, -1};
  const std::pair<MPI_Op, Row> outcomes[] = {{MPI_SUM, {101, 2, 3, 204, 5, 6, 307, 8}},
                                             {MPI_REPLACE, {100, 2, 3, 200, 5, 6, 300, 8}}};
  for (const auto& outcome : outcomes) {
    MPI_Op op = outcome.first;
    const auto scope = t.with("op", op == MPI_SUM ? "MPI_SUM" : "MPI_REPLACE");
    const int target = next_rank(t);
    const MPI_Aint at = win.displacement(target, &row);
    const auto prepare = [&] { std::iota(row.begin(), row.end(), 1); };
    const char* call = "MPI_Accumulate";
    const auto inspect = [&] {
      check_row(t, call, "a strided target buffer", row, outcome.second);
    };
    const auto accumulate = [&] {
      CHECK_MPI(
          t, MPI_Accumulate(origin.data(), 1, every_second, target, at, 1, every_third, op, win));
    };
    win.epoch(sync, prepare, accumulate, inspect);

    call = "MPI_Get_accumulate";
    Row fetched{};
    const auto get_accumulate = [&] {
      CHECK_MPI(t, MPI_Get_accumulate(origin.data(), 1, every_second, fetched.data(), 1,
                                      every_second, target, at, 1, every_third, op, win));
    };
    win.epoch(sync, prepare, get_accumulate, inspect);
    check_row(t, call, "a strided result buffer", fetched, {1, 0, 4, 0, 7});
  }
}

// One element of any type that MPI_Compare_and_swap takes, and its neighbours.
struct alignas(16) Cell {
  std::array<std::byte, 32> bytes;

  Cell() = default;
  Cell(const Type& type, Number value) {
    bytes.fill(kBlank);
    type.store(bytes.data(), {value});
  }
};

void check_cell(Context& t, const Type& type, const char* name, const Cell& cell, Number expected) {
  if (cell.bytes == Cell(type, expected).bytes) {
    t.passed();
    return;
  }
  const Value observed = type.load(cell.bytes.data());
  const auto [kind, text] = observed.first == expected
                                ? std::pair(ProblemKind::stray_write, "writes past")
                                : std::pair(ProblemKind::wrong_value, "leaves a wrong value in");
  t.fail("MPI_Compare_and_swap on " + type.name,
         shown_by(kind, fmt::format("{} {}", text, name), "", type.show({expected}),
                  type.show(observed)),
         {"MPI_Compare_and_swap"});
}

// The unequal value differs only in its highest digit.
void swaps_only_if_equal(Context& t, const EpochWindow& win, Sync sync, const Type& type) {
  const bool truth = type.is(kBool | kFortranLogical);
  const Number old = 1;
  const Number other = truth ? 0 : old + (std::uint64_t{1} << (type.scalar().digits - 1));
  const Number replacement = truth ? 0 : 2;
  const Cell origin(type, replacement);
  const std::array compared = {Cell(type, old), Cell(type, other)};
  std::array fetched = {Cell(type, 0), Cell(type, 0)};
  auto& cells = contents<std::array<Cell, 2>>(win);
  int code = MPI_SUCCESS;
  const auto swap = [&] {
    const int target = next_rank(t);
    for (const int i : {0, 1}) {
      code = TRY_MPI(t, MPI_Compare_and_swap(&origin, &compared[i], &fetched[i], type.handle,
                                             target, win.displacement(target, &cells[i]), win));
      if (code != MPI_SUCCESS) break;
    }
  };
  const auto scope = t.scope("", {{"datatype", type.name}});
  win.epoch(
      sync, [&] { cells.fill(Cell(type, old)); }, swap,
      [&] {
        if (!mpi::check_class(t, ("MPI_Compare_and_swap on " + type.name).c_str(), code,
                              MPI_SUCCESS))
          return;
        check_cell(t, type, "an equal target", cells[0], replacement);
        check_cell(t, type, "an unequal target", cells[1], old);
        for (const Cell& cell : fetched) check_cell(t, type, "the result buffer", cell, old);
      });
}

template <bool kFortran>
void swaps_every_type(Context& t, const EpochWindow& win, Sync sync) {
  constexpr unsigned kPermitted =
      kCInteger | kFortranInteger | kMultiLanguage | kBool | kFortranLogical | kByte;
  bool any = false;
  for (const Type* type : reduced_types().present) {
    if (!type->is(kPermitted) || type->fortran != kFortran) continue;
    swaps_only_if_equal(t, win, sync, *type);
    any = true;
  }
  if (!any) t.unsupported("the library has none of these datatypes");
}

auto on_windows(void (*check)(Context&, const EpochWindow&, Sync)) {
  return [check](Context& t) {
    const auto visit = [&](const EpochWindow& win, Sync sync) { check(t, win, sync); };
    on_window(t, Flavour::allocate, 2 * sizeof(Cell), visit);
    // Whether MPI_Win_create works on one process is a matter for the win-info suite.
    if (t.size() > 1) on_window(t, Flavour::create, 2 * sizeof(Cell), visit);
  };
}

}  // namespace

harness::Cases atomic_cases() {
  return {
      {.id = "op.rma.atomic",
       .claim = "When all ranks fetch and add to one counter, each value is fetched exactly once.",
       .source = "Atomicity",
       .run = on_windows(tickets_are_unique)},
      {.id = "op.rma.ordered",
       .claim = "Accumulates from one origin to one location take effect in the order of issue.",
       .source = "Ordering",
       .run = on_windows(issue_order_holds)},
      {.id = "op.rma.strided",
       .claim = "An accumulate follows derived origin, target and result datatypes, and leaves "
                "their gaps alone.",
       .source = "Accumulate Functions",
       .run = on_windows(strides_are_followed)},
      {.id = "op.rma.compare_and_swap",
       .claim = "MPI_Compare_and_swap fetches the target and replaces it only if it is equal, on "
                "every permitted C datatype.",
       .source = "Compare and Swap Function",
       .run = on_windows(swaps_every_type<false>)},
      {.id = "op.rma.compare_and_swap_fortran",
       .claim = "MPI_Compare_and_swap works on Fortran integers and logicals.",
       .source = "Compare and Swap Function",
       .run = on_windows(swaps_every_type<true>)},
  };
}

}  // namespace commtest::suites::op
