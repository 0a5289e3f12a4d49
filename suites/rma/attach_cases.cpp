// Memory that comes and goes in a dynamic window.

#include <algorithm>
#include <array>
#include <span>

#include "core/support/clock.hpp"
#include "suites/rma/int_window.hpp"
#include "suites/rma/topics.hpp"

namespace commtest::suites::rma {
namespace {

// Ranks attach ints to it, and the previous rank accesses them.
class DynamicRing {
 public:
  explicit DynamicRing(Context& t)
      : t_(t),
        maker_(kit::window_maker(t, kit::Flavour::dynamic)),
        window_(maker_.make()),
        next_((t.rank() + 1) % t.size()),
        previous_((t.rank() + t.size() - 1) % t.size()) {}

  operator MPI_Win() const { return window_.win; }
  MPI_Win* address() { return window_.win.address(); }
  int next() const { return next_; }

  void attach(std::span<int> region) const {
    const auto bytes = static_cast<MPI_Aint>(region.size_bytes());
    if (!CHECK_MPI(t_, MPI_Win_attach(window_.win, region.data(), bytes)))
      throw harness::LeaveCase();
  }
  void detach(std::span<int> region) const {
    CHECK_MPI(t_, MPI_Win_detach(window_.win, region.data()));
  }

  // The rest is collective. This gives the address that the next rank has given.
  MPI_Aint address_at_next(const int* mine) const {
    MPI_Aint address = 0;
    SETUP_MPI(t_, MPI_Get_address(mine, &address));
    SETUP_MPI(t_, PMPI_Sendrecv_replace(&address, 1, MPI_AINT, previous_, 0, next_, 0,
                                        MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    return address;
  }

  // Reads and then overwrites the whole of an attached region. It needs an epoch of lock_all.
  void check_access(std::span<int> region) {
    const int n = static_cast<int>(region.size());
    const int first = first_ += 2 * n;
    const Ints sent = counting_from(first + n, n);
    Ints got(n);
    std::ranges::copy(counting_from(first, n), region.begin());
    CHECK_MPI(t_, MPI_Win_sync(window_.win));
    const MPI_Aint there = address_at_next(region.data());
    CHECK_MPI(t_, MPI_Get(got.data(), n, MPI_INT, next_, there, n, MPI_INT, window_.win));
    CHECK_MPI(t_, MPI_Win_flush(next_, window_.win));
    CHECK_MPI(t_, MPI_Put(sent.data(), n, MPI_INT, next_, there, n, MPI_INT, window_.win));
    CHECK_MPI(t_, MPI_Win_flush(next_, window_.win));
    SETUP_MPI(t_, PMPI_Barrier(MPI_COMM_WORLD));
    CHECK_MPI(t_, MPI_Win_sync(window_.win));
    expect_ints(t_, "MPI_Get", got, counting_from(first, n), "misses attached memory");
    expect_ints(t_, "MPI_Put", {region.begin(), region.end()}, sent, "misses attached memory");
  }

 private:
  Context& t_;
  kit::WindowMaker maker_;
  kit::Window window_;
  int next_;
  int previous_;
  int first_ = 0;
};

void several_regions(Context& t) {
  constexpr std::size_t kNeighbours = 5;
  constexpr std::size_t kEach = 3;
  static std::array<int, 10> in_static;
  std::array<int, 7> on_stack{};
  Ints of_pages(5000);
  Ints cut_up(kNeighbours * kEach);
  std::vector<std::span<int>> regions = {on_stack, in_static, of_pages};
  // They touch each other, and come in no order of address.
  for (std::size_t i = 0; i < kNeighbours; ++i)
    regions.push_back(std::span(cut_up).subspan(i * 2 % kNeighbours * kEach, kEach));
  DynamicRing win(t);
  for (const auto& region : regions) win.attach(region);
  CHECK_MPI(t, MPI_Win_lock_all(0, win));
  for (const auto& region : regions) win.check_access(region);
  CHECK_MPI(t, MPI_Win_unlock_all(win));
  for (const auto& region : regions) win.detach(region);
}

void detach_leaves_the_others(Context& t) {
  constexpr int kRegions = 4;
  // Some share a page with another, and some do not.
  for (const std::size_t ints : {4, 3000}) {
    const auto scope = t.with("size", ints * sizeof(int));
    Ints memory(kRegions * ints);
    std::vector<std::span<int>> regions;
    DynamicRing win(t);
    for (int i = 0; i < kRegions; ++i)
      win.attach(regions.emplace_back(std::span(memory).subspan(i * ints, ints)));
    CHECK_MPI(t, MPI_Win_lock_all(0, win));
    for (const int gone : {1, 0, 1, 0}) {
      for (const auto& region : regions) win.check_access(region);
      const Ints before(memory.begin(), memory.end());
      win.detach(regions[gone]);
      expect_ints(t, "MPI_Win_detach", memory, before, "changes the memory",
                  ProblemKind::stray_write);
      regions.erase(regions.begin() + gone);
    }
    CHECK_MPI(t, MPI_Win_unlock_all(win));
  }
}

// An origin that remembers the old regions of its target goes wrong here.
void attach_again(Context& t) {
  Ints memory(6000);
  const std::span all(memory);
  DynamicRing win(t);
  CHECK_MPI(t, MPI_Win_lock_all(0, win));
  for (const auto& region : {all.first(4), all, all.subspan(2, 9), all.last(2000), all.first(4)}) {
    win.attach(region);
    win.check_access(region);
    win.detach(region);
  }
  CHECK_MPI(t, MPI_Win_unlock_all(win));
}

// More in all than a library would hold at once, and on one rank alone, since the calls are local.
void detach_gives_room_back(Context& t) {
  constexpr std::size_t kTimes = 300;
  constexpr std::size_t kPageInts = 1024;
  Ints memory(kTimes * kPageInts);
  const std::span all(memory);
  DynamicRing win(t);
  for (std::size_t i = 0; i < kTimes && t.rank() == 0; ++i) {
    win.attach(all.subspan(i * kPageInts, 1));
    win.detach(all.subspan(i * kPageInts, 1));
  }
  win.attach(all.first(8));
  CHECK_MPI(t, MPI_Win_lock_all(0, win));
  win.check_access(all.first(8));
  CHECK_MPI(t, MPI_Win_unlock_all(win));
  win.detach(all.first(8));
}

// The calls are local, so each rank goes at its own pace. The others lie below it and above.
void others_come_and_go(Context& t) {
  constexpr double kSeconds = 0.02;
  constexpr std::size_t kApart = 2048;
  Ints memory = counting_from(0, 2 * kApart + 1);
  const auto region = [&](std::size_t place) {
    return std::span(memory).subspan(place * kApart, 1);
  };
  DynamicRing win(t);
  win.attach(region(1));
  CHECK_MPI(t, MPI_Win_lock_all(0, win));
  CHECK_MPI(t, MPI_Win_sync(win));
  const MPI_Aint there = win.address_at_next(region(1).data());
  const double end = monotonic_seconds() + kSeconds * (t.settings().thorough ? 25 : 1);
  for (std::size_t round = 0; round < 2 || monotonic_seconds() < end; ++round) {
    int got = kUnset;
    win.attach(region(round % 2 * 2));
    if (CHECK_MPI(t, MPI_Get(&got, 1, MPI_INT, win.next(), there, 1, MPI_INT, win)) &&
        CHECK_SYNC_MPI(t, MPI_Win_flush(win.next(), win)))
      expect_int(t, "MPI_Get", got, kApart, "misses attached memory");
    win.detach(region(round % 2 * 2));
  }
  CHECK_MPI(t, MPI_Win_unlock_all(win));
  SETUP_MPI(t, PMPI_Barrier(MPI_COMM_WORLD));
  win.detach(region(1));
}

// The data must "fit in attached memory", which libraries read as one region or as several.
void across_two_regions(Context& t) {
  Ints memory(6000);
  const std::span all(memory);
  DynamicRing win(t);
  for (const auto& half : {all.first(3000), all.last(3000)}) win.attach(half);
  t.only_warn();
  CHECK_MPI(t, MPI_Win_lock_all(0, win));
  win.check_access(all);
  CHECK_MPI(t, MPI_Win_unlock_all(win));
}

void addresses_in_datatype(Context& t) {
  Ints memory(8, kUnset);
  const Ints sent = {10, 20};
  DynamicRing win(t);
  win.attach(memory);
  const MPI_Aint start = win.address_at_next(memory.data());
  const std::array<MPI_Aint, 2> places = {MPI_Aint_add(start, 6 * sizeof(int)),
                                          MPI_Aint_add(start, sizeof(int))};
  t.equal<MPI_Aint>("MPI_Aint_diff", MPI_Aint_diff(places[0], places[1]), 5 * sizeof(int));
  mpi::Datatype absolute;
  SETUP_MPI(t, MPI_Type_create_hindexed_block(2, 1, places.data(), MPI_INT, absolute.address()));
  SETUP_MPI(t, MPI_Type_commit(absolute.address()));
  CHECK_MPI(t, MPI_Win_fence(0, win));
  const bool is_sent =
      CHECK_MPI(t, MPI_Put(sent.data(), 2, MPI_INT, win.next(), 0, 1, absolute, win));
  CHECK_MPI(t, MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
  int all_are_sent = is_sent ? 1 : 0;
  PMPI_Allreduce(MPI_IN_PLACE, &all_are_sent, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (all_are_sent != 0) {
    expect_ints(t, "MPI_Put", memory, {kUnset, 20, kUnset, kUnset, kUnset, kUnset, 10, kUnset},
                "misses the addresses that its target datatype holds");
  }
  win.detach(memory);
}

void free_detaches(Context& t) {
  Ints memory(8);
  for (int life = 0; life < 2; ++life) {
    DynamicRing win(t);
    win.attach(memory);
    CHECK_MPI(t, MPI_Win_lock_all(0, win));
    win.check_access(memory);
    CHECK_MPI(t, MPI_Win_unlock_all(win));
    const Ints before = memory;
    CHECK_MPI(t, MPI_Win_free(win.address()));
    expect_ints(t, "MPI_Win_free", memory, before, "changes memory that was still attached",
                ProblemKind::stray_write);
  }
}

}  // namespace

harness::Cases attach_cases() {
  constexpr const char* kSource = "Window of Dynamically Attached Memory";
  return {
      {.id = "rma.attach.regions",
       .claim = "Stack, static and heap memory can be attached at once, in regions that may touch.",
       .source = kSource,
       .run = several_regions},
      {.id = "rma.attach.detach_one",
       .claim = "Detaching a region changes no memory, and leaves the other regions in reach.",
       .source = kSource,
       .run = detach_leaves_the_others},
      {.id = "rma.attach.again",
       .claim = "Within one epoch, detached memory can be attached again with other bounds.",
       .source = kSource,
       .run = attach_again},
      {.id = "rma.attach.many_times",
       .claim = "One rank alone can attach and detach hundreds of regions in turn.",
       .source = kSource,
       .run = detach_gives_room_back},
      {.id = "rma.attach.meanwhile",
       .claim = "A region stays in reach while its rank attaches and detaches others.",
       .source = kSource,
       .run = others_come_and_go},
      {.id = "rma.attach.across",
       .claim = "One transfer can span two regions that touch; a refusal is a warning.",
       .source = kSource,
       .run = across_two_regions},
      {.id = "rma.attach.absolute",
       .claim = "A target datatype may hold the addresses themselves, with displacement 0.",
       .source = kSource,
       .run = addresses_in_datatype},
      {.id = "rma.attach.free",
       .claim = "Freeing a window detaches its memory, which keeps its contents.",
       .source = kSource,
       .run = free_detaches},
  };
}

}  // namespace commtest::suites::rma
