// The hints on memory layout, held against the real addresses.
#include <cstdint>
#include <cstring>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/win_info/hinted_window.hpp"
#include "suites/win_info/topics.hpp"

namespace commtest::suites::win_info {
namespace {

using harness::Context;

constexpr const char* kNoncontig = "alloc_shared_noncontig";
constexpr const char* kSource = "MPI, Window That Allocates Shared Memory";

// Each rank's size in bytes. Most are no multiple of a page or a cache line, so padding shows.
struct Sizes {
  const char* name;
  MPI_Aint (*of)(int rank);
};
constexpr Sizes kEqual{"equal sizes", [](int) -> MPI_Aint { return 24; }};
constexpr Sizes kUneven{"odd sizes", [](int rank) -> MPI_Aint { return 1 + 37 * (rank % 5); }};
constexpr Sizes kSomeEmpty{"empty even ranks", [](int rank) -> MPI_Aint { return rank % 2 * 40; }};
constexpr Sizes kLarge{"sizes above a page", [](int rank) -> MPI_Aint { return 70000 + rank; }};

class SharedWindow {
 public:
  SharedWindow(Context& t, kit::WindowMaker& maker, const Entries& given, const Sizes& sizes)
      : t_(t),
        scope_(t, sizes.name),
        comm_(maker.comm()),
        sizes_(sizes),
        hinted_(t, maker, given, {sizes.of(mpi::rank_in(comm_)), 1}) {}

  HintWatch& hints() { return hinted_.hints; }

  // The bytes between the end of one part and the start of the next, at the first place with any.
  std::ptrdiff_t gap() {
    const char* end = nullptr;
    for (int rank = 0; rank < mpi::size_of(comm_); ++rank) {
      const char* start = part(rank);
      if (start == nullptr) continue;
      if (end != nullptr && start != end) return start - end;
      end = start + sizes_.of(rank);
    }
    return 0;
  }

  // Collective. Each rank fills its own part and then reads all the others.
  void check_stores_are_seen() {
    const auto mark = [](int rank) { return static_cast<char>('A' + rank % 26); };
    const int me = mpi::rank_in(comm_);
    CHECK_MPI(t_, MPI_Win_fence(0, hinted_.window.win));
    if (sizes_.of(me) > 0) std::memset(hinted_.window.base, mark(me), sizes_.of(me));
    CHECK_MPI(t_, MPI_Win_fence(0, hinted_.window.win));
    for (int rank = 0; rank < mpi::size_of(comm_); ++rank) {
      const char* start = part(rank);
      if (start == nullptr) continue;
      t_.check(std::string_view(start, sizes_.of(rank)).find_first_not_of(mark(rank)) ==
                   std::string_view::npos,
               "a part of a shared window",
               {ProblemKind::wrong_value, "does not hold what its owner stored"});
    }
  }

 private:
  // Null for an empty part, whose address is open.
  const char* part(int rank) {
    MPI_Aint size = -1;
    int unit = 0;
    char* start = nullptr;
    if (!CHECK_MPI(t_, MPI_Win_shared_query(hinted_.window.win, rank, &size, &unit, &start))) {
      return nullptr;
    }
    // With alloc_shared_noncontig a library may round a part up.
    const bool fits = t_.check(size >= sizes_.of(rank), "the size from MPI_Win_shared_query",
                               {ProblemKind::wrong_value, "is less than its rank asked for",
                                fmt::format("at least {}", sizes_.of(rank)), std::to_string(size)});
    return fits && sizes_.of(rank) > 0 ? start : nullptr;
  }

  Context& t_;
  Context::Scope scope_;
  MPI_Comm comm_;
  const Sizes& sizes_;
  HintedWindow hinted_;
};

void check_contiguous(Context& t, SharedWindow& window) {
  const std::ptrdiff_t gap = window.gap();
  if (gap == 0) {
    t.passed();
  } else {
    const std::string observed = fmt::format("a gap of {} bytes", gap);
    t.fail("a shared window made without alloc_shared_noncontig=true",
           {ProblemKind::wrong_layout, "is not contiguous", "no gap", observed, observed},
           {"MPI_Win_allocate_shared"});
  }
}

void warn_if_misreported(Context& t, SharedWindow& window, const char* when) {
  t.warn_unless(window.gap() == 0 || !window.hints().reports(kNoncontig, "false"),
                window.hints().subject(kNoncontig),
                {ProblemKind::wrong_value,
                 fmt::format("is \"false\" {}, although the memory is not contiguous", when),
                 "\"true\"", "\"false\""});
}

void contiguous_by_default(Context& t) {
  auto maker = kit::window_maker(t, kit::Flavour::shared);
  Entries all_others = all_changed(window_hints());
  all_others.erase(kNoncontig);
  const std::pair<Entries, const Sizes&> trials[] = {{{}, kEqual},
                                                     {{}, kUneven},
                                                     {{}, kSomeEmpty},
                                                     {{}, kLarge},
                                                     {{{kNoncontig, "false"}}, kUneven},
                                                     {all_others, kEqual}};
  {
    // The hint of an earlier window must not linger.
    const SharedWindow earlier(t, maker, {{kNoncontig, "true"}}, kEqual);
  }
  for (const auto& [given, sizes] : trials) {
    SharedWindow window(t, maker, given, sizes);
    check_contiguous(t, window);
    window.check_stores_are_seen();
  }
}

void noncontiguous_on_request(Context& t) {
  auto maker = kit::window_maker(t, kit::Flavour::shared);
  bool apart = false;
  for (const Sizes* sizes : {&kEqual, &kUneven, &kSomeEmpty, &kLarge}) {
    SharedWindow window(t, maker, {{kNoncontig, "true"}}, *sizes);
    warn_if_misreported(t, window, "at creation");
    window.check_stores_are_seen();
    apart = apart || window.gap() != 0;
  }
  if (mpi::size_of(maker.comm()) == 1) return;
  t.note("shared memory with alloc_shared_noncontig=true", apart ? "has gaps" : "stays contiguous");
}

// Memory cannot move, so the hint stays in use, and MPI_Win_get_info returns the hints in use.
void changed_to_contiguous(Context& t) {
  auto maker = kit::window_maker(t, kit::Flavour::shared);
  SharedWindow window(t, maker, {{kNoncontig, "true"}}, kUneven);
  const std::ptrdiff_t gap = window.gap();
  const bool shown_in_use = gap != 0 && window.hints().reports(kNoncontig, "true");
  window.hints().change({{kNoncontig, "false"}});
  t.equal("the gap in a shared window after MPI_Win_set_info", window.gap(), gap);
  if (shown_in_use) {
    window.hints().check(
        window.hints().reported().contains(kNoncontig), kNoncontig,
        {ProblemKind::missing,
         "expected \"true\" still after MPI_Win_set_info to \"false\", since the memory is not "
         "contiguous; observed no such key",
         "\"true\"", "no such key"});
  }
  warn_if_misreported(t, window, "after MPI_Win_set_info");
  window.check_stores_are_seen();
}

void changed_to_noncontiguous(Context& t) {
  auto maker = kit::window_maker(t, kit::Flavour::shared);
  SharedWindow window(t, maker, {}, kUneven);
  window.hints().change({{kNoncontig, "true"}});
  check_contiguous(t, window);
  window.check_stores_are_seen();
}

void alignment(Context& t) {
  constexpr const char* kKey = "mpi_minimum_memory_alignment";
  constexpr std::uintptr_t kAlignment = 4096;
  const std::string value = std::to_string(kAlignment);
  for (auto& maker : kit::window_makers(t)) {
    const bool shared = maker.flavour() == kit::Flavour::shared;
    if (!shared && maker.flavour() != kit::Flavour::allocate) continue;
    const HintedWindow hinted(t, maker, {{kKey, value}, {kUnknownKey, "1"}});
    const bool claimed =
        hinted.hints.reports(kKey, value) && !hinted.hints.reported().contains(kUnknownKey);
    // Of contiguous memory, only the start is aligned.
    if (!claimed || (shared && mpi::rank_in(maker.comm()) != 0)) continue;
    t.warn_unless(reinterpret_cast<std::uintptr_t>(hinted.window.base) % kAlignment == 0,
                  hinted.hints.subject(kKey),
                  {ProblemKind::wrong_layout, "is shown as given, but the memory is not so aligned",
                   "a multiple of " + value, harness::show(hinted.window.base)});
  }
}

}  // namespace

harness::Cases shared_layout_cases() {
  return {{.id = "win-info.layout.contiguous",
           .claim = "A shared window is contiguous unless alloc_shared_noncontig was given.",
           .source = kSource,
           .run = contiguous_by_default},
          {.id = "win-info.layout.noncontig",
           .claim = "With alloc_shared_noncontig, every rank still reaches every part.",
           .source = kSource,
           .run = noncontiguous_on_request},
          {.id = "win-info.layout.noncontig-unset",
           .claim = "alloc_shared_noncontig stays among the hints in use while memory has gaps.",
           .source = kWindowInfoSource,
           .run = changed_to_contiguous},
          {.id = "win-info.layout.noncontig-set",
           .claim = "Setting alloc_shared_noncontig later moves no memory.",
           .source = kWindowInfoSource,
           .run = changed_to_noncontiguous},
          {.id = "win-info.layout.alignment",
           .claim = "mpi_minimum_memory_alignment is tolerated, and holds where it is shown.",
           .source = "MPI, Window That Allocates Memory",
           .run = alignment}};
}

}  // namespace commtest::suites::win_info
