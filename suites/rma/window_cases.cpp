// The window as an object: its memory, life, group, name and handle.

#include <algorithm>
#include <array>
#include <list>

#include "core/mpi/comms.hpp"
#include "core/mpi/fortran_handles.hpp"
#include "core/mpi/library.hpp"
#include "core/mpi/optional.hpp"
#include "suites/rma/int_window.hpp"
#include "suites/rma/topics.hpp"

namespace commtest::suites::rma {
namespace {

COMMTEST_OPTIONAL(MPI_Win_fromint, MPI_Win(int));
COMMTEST_OPTIONAL(MPI_Win_toint, int(MPI_Win));

void put_under_fences(Context& t, MPI_Win win, int value, int target, MPI_Aint displacement) {
  CHECK_MPI(t, MPI_Win_fence(0, win));
  CHECK_MPI(t, MPI_Put(&value, 1, MPI_INT, target, displacement, 1, MPI_INT, win));
  CHECK_MPI(t, MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
}

void free_is_null(Context& t, kit::WindowMaker& maker) {
  for (const MPI_Aint bytes : {64, 0}) {
    const auto scope = t.with("size", bytes);
    kit::Window window = maker.make(MPI_INFO_NULL, {bytes, 1});
    CHECK_MPI(t, MPI_Win_fence(0, window.win));
    CHECK_MPI(t, MPI_Win_free(window.win.address()));
    t.check(window.win.release() == MPI_WIN_NULL, "MPI_Win_free",
            {ProblemKind::wrong_handle, "does not set the handle to MPI_WIN_NULL"});
  }
}

// The target has no other way to know that the origin is done.
void free_waits_for_locks(Context& t) {
  kit::WindowMaker maker = kit::window_maker(t, kit::Flavour::create);
  for (const int late : {0, t.size() - 1}) {
    const int target = t.size() - 1 - late;
    const int sent = 42;
    kit::Window window = maker.make();
    SETUP_MPI(t, PMPI_Barrier(MPI_COMM_WORLD));
    if (t.rank() == late) {
      be_late();
      CHECK_MPI(t, MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, window.win));
      CHECK_MPI(t, MPI_Put(&sent, 1, MPI_INT, target, 0, 1, MPI_INT, window.win));
      CHECK_MPI(t, MPI_Win_unlock(target, window.win));
    }
    CHECK_MPI(t, MPI_Win_free(window.win.address()));
    expect_int(t, "MPI_Win_free", *static_cast<int*>(window.base), t.rank() == target ? sent : 0,
               "returns while another rank may still access the window",
               ProblemKind::early_completion);
  }
}

// Both windows lie in one array on the stack, which need not allow locks. The first rank has no
// memory in the second.
void overlapping_windows(Context& t) {
  kit::window_maker(t, kit::Flavour::create);
  const int next = (t.rank() + 1) % t.size();
  std::array<int, 6> memory = {0, 1, 2, 3, 4, 5};
  const bool is_first = t.rank() == 0;
  mpi::Win whole;
  mpi::Win part;
  if (!CHECK_MPI(t, MPI_Win_create(memory.data(), sizeof memory, sizeof(int), MPI_INFO_NULL,
                                   MPI_COMM_WORLD, whole.address())) ||
      !CHECK_MPI(t, MPI_Win_create(is_first ? nullptr : &memory[3], is_first ? 0 : 2 * sizeof(int),
                                   1, MPI_INFO_NULL, MPI_COMM_WORLD, part.address())))
    throw harness::LeaveCase();
  SETUP_MPI(t, MPI_Win_set_errhandler(whole, MPI_ERRORS_RETURN));
  SETUP_MPI(t, MPI_Win_set_errhandler(part, MPI_ERRORS_RETURN));
  put_under_fences(t, part, 40, next == 0 ? MPI_PROC_NULL : next, sizeof(int));
  CHECK_MPI(t, MPI_Win_free(part.address()));
  put_under_fences(t, whole, 30, next, 3);
  expect_ints(t, "MPI_Put", {memory.begin(), memory.end()}, {0, 1, 2, 30, is_first ? 4 : 40, 5},
              "misses its place in windows that overlap");
}

void many_windows(Context& t, kit::WindowMaker& maker) {
  constexpr int kWindows = 6;
  std::list<IntWindow> windows;
  for (int i = 0; i < kWindows; ++i) windows.emplace_back(t, maker, 1);
  windows.erase(std::next(windows.begin()));
  windows.emplace_back(t, maker, 1);
  const Ints sent = counting_from(1, kWindows);
  const int* value = sent.data();
  for (const IntWindow& win : windows) {
    CHECK_MPI(t, MPI_Win_fence(0, win));
    CHECK_MPI(t, MPI_Put(value++, 1, MPI_INT, win.next(), win.at(win.next()), 1, MPI_INT, win));
  }
  Ints found;
  for (const IntWindow& win : windows) {
    CHECK_MPI(t, MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
    found.push_back(win[0]);
  }
  expect_ints(t, "MPI_Put", found, sent, "mixes up windows whose epochs are open at once");
}

// A library that makes its epochs of messages must keep them from the communicator's receives.
void wildcard_gets_nothing(Context& t, kit::WindowMaker& maker) {
  const int rank = mpi::rank_in(maker.comm());
  int message = kUnset;
  MPI_Request request = MPI_REQUEST_NULL;
  SETUP_MPI(t,
            MPI_Irecv(&message, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, maker.comm(), &request));
  {
    const IntWindow win(t, maker, 2);
    const int next = win.next();
    put_under_fences(t, win, rank, next, win.at(next));
    CHECK_MPI(t, MPI_Win_post(win.group({win.previous()}), 0, win));
    CHECK_MPI(t, MPI_Win_start(win.group({next}), 0, win));
    CHECK_MPI(t, MPI_Put(&rank, 1, MPI_INT, next, win.at(next, 1), 1, MPI_INT, win));
    CHECK_MPI(t, MPI_Win_complete(win));
    CHECK_MPI(t, MPI_Win_wait(win));
    expect_ints(t, "MPI_Put", win.contents(), Ints(2, win.previous()),
                "goes wrong while a receive is pending");
  }
  int flag = 0;
  SETUP_MPI(t, MPI_Test(&request, &flag, MPI_STATUS_IGNORE));
  if (!t.check(flag == 0, "MPI_Win_post",
               {ProblemKind::wrong_value, "sends a message that the communicator can receive"}))
    return;
  SETUP_MPI(t, MPI_Send(&rank, 1, MPI_INT, rank, 0, maker.comm()));
  SETUP_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
}

void memory_is_aligned(Context& t) {
  kit::WindowMaker maker = kit::window_maker(t, kit::Flavour::allocate);
  if (!mpi::claims_standard(4, 1)) t.only_warn();
  const kit::Window window = maker.make(MPI_INFO_NULL, {9 + 2 * MPI_Aint{t.rank() % 8}, 1});
  t.check(reinterpret_cast<std::uintptr_t>(window.base) % alignof(double) == 0, "MPI_Win_allocate",
          {.text = "gives memory that is not aligned for a double", .output = "baseptr"});
}

void origin_at_bottom(Context& t, const IntWindow& win) {
  const int next = win.next();
  Ints memory = {10, 20, 30};
  std::array<MPI_Aint, 2> places{};
  mpi::Datatype absolute;
  SETUP_MPI(t, MPI_Get_address(&memory[2], places.data()));
  SETUP_MPI(t, MPI_Get_address(memory.data(), &places[1]));
  SETUP_MPI(t, MPI_Type_create_hindexed_block(2, 1, places.data(), MPI_INT, absolute.address()));
  SETUP_MPI(t, MPI_Type_commit(absolute.address()));
  const MPI_Aint start = win.at(next);
  constexpr const char* kWrong = "misses a buffer that is given from MPI_BOTTOM";
  CHECK_MPI(t, MPI_Win_fence(0, win));
  CHECK_MPI(t, MPI_Put(MPI_BOTTOM, 1, absolute, next, start, 2, MPI_INT, win));
  CHECK_MPI(t, MPI_Win_fence(0, win));
  CHECK_MPI(t, MPI_Accumulate(MPI_BOTTOM, 1, absolute, next, start, 2, MPI_INT, MPI_SUM, win));
  CHECK_MPI(t, MPI_Win_fence(0, win));
  expect_ints(t, "MPI_Put or MPI_Accumulate", {win[0], win[1]}, {60, 20}, kWrong);
  CHECK_MPI(t, MPI_Get(MPI_BOTTOM, 1, absolute, next, start, 2, MPI_INT, win));
  CHECK_MPI(t, MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
  expect_ints(t, "MPI_Get", memory, {20, 20, 60}, kWrong);
}

void group_is_the_communicators(Context& t) {
  for (const kit::Flavour flavour : kit::kFlavours) {
    const auto scope = t.with("win", constructor_name(flavour));
    mpi::Comm reversed = mpi::split(t, MPI_COMM_WORLD, 0, -t.rank());
    kit::WindowMaker maker(t, flavour, reversed);
    if (maker.refusal() != MPI_SUCCESS) continue;
    mpi::Group expected;
    SETUP_MPI(t, MPI_Comm_group(maker.comm(), expected.address()));
    kit::Window window = maker.make();
    reversed.reset();
    // Each is the caller's own: one is freed before the window, and one is used after it.
    mpi::Group first;
    mpi::Group second;
    CHECK_MPI(t, MPI_Win_get_group(window.win, first.address()));
    first.reset();
    CHECK_MPI(t, MPI_Win_get_group(window.win, second.address()));
    CHECK_MPI(t, MPI_Win_fence(0, window.win));
    CHECK_MPI(t, MPI_Win_free(window.win.address()));
    int result = MPI_UNEQUAL;
    if (!second.is_null()) SETUP_MPI(t, MPI_Group_compare(second, expected, &result));
    t.check(result == MPI_IDENT, "MPI_Win_get_group",
            {ProblemKind::wrong_value, "does not give the communicator's ranks in their order"});
  }
}

void expect_name(Context& t, MPI_Win win, const std::string& expected) {
  std::string room(MPI_MAX_OBJECT_NAME + 1, '?');
  int length = kUnset;
  if (!CHECK_MPI(t, MPI_Win_get_name(win, room.data(), &length))) return;
  t.equal<std::string>("MPI_Win_get_name", room.substr(0, room.find('\0')), expected, "win_name");
  t.equal("MPI_Win_get_name", length, static_cast<int>(expected.size()), "resultlen");
}

void names(Context& t, kit::WindowMaker& maker) {
  const kit::Window named = maker.make();
  const kit::Window other = maker.make();
  CHECK_MPI(t, MPI_Win_set_name(other.win, "other"));
  for (const std::string& name :
       {fmt::format(" window of rank {}", t.rank()), std::string(MPI_MAX_OBJECT_NAME - 1, 'n'),
        std::string("w"), std::string()}) {
    std::string given = name;
    CHECK_MPI(t, MPI_Win_set_name(named.win, given.c_str()));
    std::ranges::fill(given, '!');
    expect_name(t, named.win, name);
  }
  expect_name(t, other.win, "other");
}

// The standard says so in full only of communicators and datatypes.
void new_window_has_no_name(Context& t, kit::WindowMaker& maker) {
  t.only_warn();
  expect_name(t, maker.make().win, "");
}

// `there_and_back` converts a handle to its number, and that to a handle again.
void check_conversion(Context& t, kit::WindowMaker& maker, const char* call,
                      MPI_Win (*there_and_back)(MPI_Win)) {
  const kit::Window first = maker.make();
  const kit::Window second = maker.make();
  t.entering(call);
  for (MPI_Win win : {first.win.get(), second.win.get(), MPI_Win{MPI_WIN_NULL}, first.win.get()}) {
    t.check(there_and_back(win) == win, call,
            {ProblemKind::wrong_handle, "does not give back the window that was converted"});
  }
}

void fortran_handles(Context& t, kit::WindowMaker& maker) {
  require_fortran_handles(t);
  check_conversion(t, maker, "MPI_Win_f2c",
                   [](MPI_Win win) { return MPI_Win_f2c(MPI_Win_c2f(win)); });
}

void integer_handles(Context& t, kit::WindowMaker& maker) {
  check_conversion(t, maker, "MPI_Win_fromint",
                   [](MPI_Win win) { return MPI_Win_fromint(MPI_Win_toint(win)); });
}

}  // namespace

harness::Cases window_cases() {
  constexpr const char* kCreation = "One-Sided Communications: Window Creation";
  constexpr const char* kDestruction = "One-Sided Communications: Window Destruction";
  return {
      {.id = "rma.window.free",
       .claim = "MPI_Win_free sets the handle to MPI_WIN_NULL, also of a window without memory.",
       .source = kDestruction,
       .run = on_each_maker("MPI_Win_free", free_is_null)},
      {.id = "rma.window.free_waits",
       .claim = "MPI_Win_free returns only when no other rank can lock the window any more.",
       .source = kDestruction,
       .needs = {.ranks = 2},
       .run = free_waits_for_locks},
      {.id = "rma.window.overlapping",
       .claim = "Windows may overlap in ordinary memory, and a rank may expose none.",
       .source = kCreation,
       .run = overlapping_windows},
      {.id = "rma.window.many",
       .claim = "Windows on one communicator keep apart while all their epochs are open.",
       .source = kCreation,
       .run = on_each_maker("MPI_Put", many_windows)},
      {.id = "rma.window.own_context",
       .claim = "A wildcard receive on a window's communicator gets nothing from its epochs.",
       .source = kCreation,
       .run = on_each_maker("MPI_Win_post", wildcard_gets_nothing)},
      {.id = "rma.window.aligned",
       .claim = "From MPI 4.1, each rank's part of an allocated window is aligned for a double.",
       .source = "One-Sided Communications: Window That Allocates Memory",
       .run = memory_is_aligned},
      {.id = "rma.window.bottom",
       .claim = "An origin buffer may be MPI_BOTTOM with a datatype of addresses.",
       .source = "One-Sided Communications: Communication Calls",
       .run = on_each_window("MPI_Put", 2, origin_at_bottom)},
      {.id = "rma.window.group",
       .claim = "MPI_Win_get_group gives a copy of the communicator's group, which outlives both.",
       .source = "One-Sided Communications: Window Attributes",
       .run = group_is_the_communicators},
      {.id = "rma.window.name",
       .claim = "A window keeps a copy of the last name that this rank gave it.",
       .source = "Naming Objects",
       .run = on_each_maker("MPI_Win_set_name", names)},
      {.id = "rma.window.no_name",
       .claim = "A new window has an empty name; any other is a warning.",
       .source = "Naming Objects",
       .run = on_each_maker("MPI_Win_get_name", new_window_has_no_name)},
      {.id = "rma.window.fortran_handle",
       .claim = "MPI_Win_f2c undoes MPI_Win_c2f.",
       .source = "Transfer of Handles",
       .run = on_each_maker("MPI_Win_f2c", fortran_handles)},
      {.id = "rma.window.integer_handle",
       .claim = "MPI_Win_fromint undoes MPI_Win_toint.",
       .source = "Handle Serialization",
       .needs = {.symbols = {"MPI_Win_toint", "MPI_Win_fromint"}},
       .run = on_each_maker("MPI_Win_fromint", integer_handles)},
  };
}

}  // namespace commtest::suites::rma
