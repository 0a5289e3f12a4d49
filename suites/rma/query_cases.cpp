// MPI_Win_shared_query, and loads and stores through the addresses that it gives.

#include <algorithm>

#include "core/mpi/comms.hpp"
#include "core/mpi/library.hpp"
#include "core/mpi/optional.hpp"
#include "suites/rma/int_window.hpp"
#include "suites/rma/topics.hpp"

namespace commtest::suites::rma {
namespace {

COMMTEST_OPTIONAL(MPI_Win_shared_query_c, int(MPI_Win, int, MPI_Aint*, MPI_Aint*, void*));

struct Part {
  MPI_Aint bytes = kUnset;
  MPI_Aint unit = kUnset;
  int* base = nullptr;
};

struct Query {
  const char* name;
  bool (*ask)(Context& t, MPI_Win win, int rank, Part& part);
};

constexpr Query kQuery = {
    "MPI_Win_shared_query", [](Context& t, MPI_Win win, int rank, Part& part) {
      int unit = kUnset;
      const bool is_answered =
          CHECK_MPI(t, MPI_Win_shared_query(win, rank, &part.bytes, &unit, &part.base));
      part.unit = unit;
      return is_answered;
    }};
constexpr Query kLargeQuery = {
    "MPI_Win_shared_query_c", [](Context& t, MPI_Win win, int rank, Part& part) {
      return CHECK_MPI(t, MPI_Win_shared_query_c(win, rank, &part.bytes, &part.unit, &part.base));
    }};

struct Sizes {
  const char* name;
  int (*ints_of)(int rank, int size);
};

constexpr Sizes kSizes[] = {
    {"uneven", [](int rank, int) { return 3 + 2 * (rank % 8); }},
    {"every other is empty", [](int rank, int) { return rank % 2 * 1100; }},
    {"only the last has any", [](int rank, int size) { return rank == size - 1 ? 5 : 0; }},
    {"all are empty", [](int, int) { return 0; }},
};

int unit_of(int rank) { return 1 << (rank % 3); }
Ints marks_of(int rank, int ints) { return counting_from(10'000 * (rank + 1), ints); }

// Collective, in an epoch of lock_all: every rank's stores before it are seen by all loads after.
void share_stores(Context& t, MPI_Win win, MPI_Comm comm) {
  CHECK_MPI(t, MPI_Win_sync(win));
  SETUP_MPI(t, PMPI_Barrier(comm));
  CHECK_MPI(t, MPI_Win_sync(win));
}

// The standard defines loads from another rank's memory only in this model.
bool is_unified(Context& t, MPI_Win win) {
  int* model = nullptr;
  int found = 0;
  SETUP_MPI(t, MPI_Win_get_attr(win, MPI_WIN_MODEL, &model, &found));
  return found != 0 && *model == MPI_WIN_UNIFIED;
}

void check_part(Context& t, const Query& query, MPI_Win win, const Part& part, int owner, int ints,
                bool may_be_padded = false) {
  const MPI_Aint bytes = ints * MPI_Aint{sizeof(int)};
  // A library allocates "at least" the size, and parts that lie apart have room for more.
  if (may_be_padded && ints > 0 && part.bytes > bytes) {
    t.warn(query.name, {ProblemKind::wrong_value, "gives a larger size than was asked for"});
  } else if (!t.equal(query.name, part.bytes, bytes, "size") || ints == 0) {
    return;
  }
  t.equal<MPI_Aint>(query.name, part.unit, unit_of(owner), "disp_unit");
  if (!t.check(part.base != nullptr, query.name, {ProblemKind::missing, "gives no address"}) ||
      !is_unified(t, win))
    return;
  expect_ints(t, query.name, {part.base, part.base + ints}, marks_of(owner, ints),
              "gives an address that does not show that rank's memory");
}

kit::Window marked_window(Context& t, kit::WindowMaker& maker, MPI_Info info, int ints) {
  const int rank = mpi::rank_in(maker.comm());
  kit::Window window = maker.make(info, {ints * MPI_Aint{sizeof(int)}, unit_of(rank)});
  CHECK_MPI(t, MPI_Win_lock_all(0, window.win));
  std::ranges::copy(marks_of(rank, ints), static_cast<int*>(window.base));
  share_stores(t, window.win, maker.comm());
  return window;
}

void check_parts(Context& t, const Query& query, kit::WindowMaker& maker, MPI_Info info,
                 bool lie_apart, const Sizes& sizes) {
  const int size = mpi::size_of(maker.comm());
  const auto ints_of = [&](int rank) { return sizes.ints_of(rank, size); };
  const kit::Window window = marked_window(t, maker, info, ints_of(mpi::rank_in(maker.comm())));
  for (int rank = 0; rank < size; ++rank) {
    Part part;
    if (query.ask(t, window.win, rank, part))
      check_part(t, query, window.win, part, rank, ints_of(rank), lie_apart);
  }
  const auto scope = t.with("rank", "MPI_PROC_NULL");
  int lowest = 0;
  while (lowest < size - 1 && ints_of(lowest) == 0) ++lowest;
  Part part;
  if (query.ask(t, window.win, MPI_PROC_NULL, part))
    check_part(t, query, window.win, part, lowest, ints_of(lowest), lie_apart);
  CHECK_MPI(t, MPI_Win_unlock_all(window.win));
}

void query_parts(Context& t, const Query& query) {
  kit::WindowMaker maker = kit::window_maker(t, kit::Flavour::shared);
  for (const bool noncontig : {false, true}) {
    mpi::Info info;
    SETUP_MPI(t, MPI_Info_create(info.address()));
    SETUP_MPI(t, MPI_Info_set(info, "alloc_shared_noncontig", noncontig ? "true" : "false"));
    for (const Sizes& sizes : kSizes) {
      const auto hint = t.with("alloc_shared_noncontig", noncontig);
      const auto scope = t.with("sizes", sizes.name);
      t.trial({query.name}, [&] { check_parts(t, query, maker, info, noncontig, sizes); });
    }
  }
}

// A part that cannot be shared has size 0.
void query_other_flavours(Context& t) {
  constexpr int kInts = 16;
  if (!mpi::claims_standard(4, 1)) t.unsupported("the library does not claim MPI 4.1");
  for (kit::WindowMaker& maker : kit::window_makers(t)) {
    if (maker.flavour() != kit::Flavour::create && maker.flavour() != kit::Flavour::allocate)
      continue;
    const auto scope = t.with("win", constructor_name(maker.flavour()));
    t.trial({kQuery.name}, [&] {
      const kit::Window window = marked_window(t, maker, MPI_INFO_NULL, kInts);
      for (const int rank : {t.rank(), (t.rank() + 1) % t.size()}) {
        Part part;
        if (kQuery.ask(t, window.win, rank, part) && part.bytes != 0)
          check_part(t, kQuery, window.win, part, rank, kInts, true);
      }
      CHECK_MPI(t, MPI_Win_unlock_all(window.win));
    });
  }
}

void stores_and_calls_meet(Context& t) {
  kit::WindowMaker maker = kit::window_maker(t, kit::Flavour::shared);
  const IntWindow win(t, maker, 2);
  if (!is_unified(t, win)) t.unsupported("shared windows have the separate memory model");
  const int rank = win.rank();
  const int next = win.next();
  Part part;
  if (!kQuery.ask(t, win, next, part) ||
      !t.check(part.base != nullptr, kQuery.name, {ProblemKind::missing, "gives no address"}))
    return;
  int got = kUnset;
  CHECK_MPI(t, MPI_Win_lock_all(MPI_MODE_NOCHECK, win));
  part.base[0] = rank;
  CHECK_MPI(t, MPI_Put(&rank, 1, MPI_INT, next, 1, 1, MPI_INT, win));
  CHECK_MPI(t, MPI_Win_flush(next, win));
  share_stores(t, win, maker.comm());
  expect_int(t, "MPI_Win_sync", win[0], win.previous(), "does not show another rank's store");
  expect_int(t, "MPI_Put", part.base[1], rank, "writes what a load does not see");
  CHECK_MPI(t, MPI_Get(&got, 1, MPI_INT, next, 0, 1, MPI_INT, win));
  CHECK_MPI(t, MPI_Win_unlock_all(win));
  expect_int(t, "MPI_Get", got, rank, "does not see a store to shared memory");
}

}  // namespace

harness::Cases query_cases() {
  constexpr const char* kSource = "Window That Allocates Shared Memory";
  return {
      {.id = "rma.query.parts",
       .claim = "MPI_Win_shared_query gives each rank's size, unit and memory, and for "
                "MPI_PROC_NULL those of the lowest rank that has any.",
       .source = kSource,
       .run = [](Context& t) { query_parts(t, kQuery); }},
      {.id = "rma.query.large_count",
       .claim = "MPI_Win_shared_query_c gives the same.",
       .source = kSource,
       .needs = {.symbols = {kLargeQuery.name}},
       .run = [](Context& t) { query_parts(t, kLargeQuery); }},
      {.id = "rma.query.other_flavours",
       .claim =
           "From MPI 4.1, a query of a created or allocated window gives the memory or size 0.",
       .source = kSource,
       .run = query_other_flavours},
      {.id = "rma.query.loads_and_stores",
       .claim = "Loads, stores, puts and gets all reach the same shared memory.",
       .source = kSource,
       .run = stores_and_calls_meet},
  };
}

}  // namespace commtest::suites::rma
