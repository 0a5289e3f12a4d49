// A window's hints are its own: no other window, communicator or info object shares them.
#include "core/mpi/checks.hpp"
#include "suites/win_info/hinted_window.hpp"
#include "suites/win_info/topics.hpp"

namespace commtest::suites::win_info {
namespace {

using harness::Context;

void overwrite(Context& t, MPI_Info info, const Entries& entries) {
  for (const auto& [key, value] : entries) {
    CHECK_MPI(t, MPI_Info_set(info, key.c_str(), value.c_str()));
  }
}

void windows_are_independent(Context& t) {
  for (auto& maker : kit::window_makers(t)) {
    HintedWindow older(t, maker, {});
    {
      HintedWindow hinted(t, maker, all_changed(window_hints()));
      older.hints.expect_unchanged("another window was made");
      HintedWindow newer(t, maker, {});
      hinted.hints.expect_unchanged("another window was made");
      newer.hints.change({{"accumulate_ordering", "rar,waw"}, {"no_locks", "false"}});
      hinted.hints.expect_unchanged("MPI_Win_set_info on another window");
      newer.hints.change(all_changed(window_hints()));
      older.hints.expect_unchanged("MPI_Win_set_info on another window");
    }
    older.hints.expect_unchanged("other windows were freed");
    const auto scope = t.scope("made after a window with hints was freed");
    const HintedWindow successor(t, maker, {});
  }
}

void one_info_for_two_windows(Context& t) {
  const Entries given = all_changed(window_hints());
  for (auto& maker : kit::window_makers(t)) {
    mpi::Info info = make_info(t, given);
    HintedWindow first(t, maker.flavour(), maker.make(info), given);
    HintedWindow second(t, maker.flavour(), maker.make(info), given);
    first.hints.change(all_defaults(window_hints()));
    second.hints.expect_unchanged("MPI_Win_set_info on a window made from the same info object");
    expect_entries(t, fmt::format("the argument of {}", constructor_name(maker.flavour())),
                   entries_of(t, info), given);

    overwrite(t, info, all_defaults(window_hints()));
    overwrite(t, info, {{"accumulate_ordering", "war"}});
    second.hints.expect_unchanged("a change to the info object that it was made with");
    info.reset();
    second.hints.expect_unchanged("its info object was freed");
  }
}

void set_info_only_reads(Context& t) {
  for (auto& maker : kit::window_makers(t)) {
    const kit::Window window = maker.make();
    for (const Entries& given : {all_changed(window_hints()), all_defaults(window_hints())}) {
      const mpi::Info info = make_info(t, given);
      CHECK_MPI(t, MPI_Win_set_info(window.win, info));
      for (const auto& [key, value] : given) {
        t.equal(key + " in the argument of MPI_Win_set_info",
                value_of(t, info, key).value_or("no such key"), value);
      }
    }
  }
}

void get_info_gives_a_new_object(Context& t) {
  for (auto& maker : kit::window_makers(t)) {
    mpi::Info survivor;
    Entries snapshot;
    {
      HintedWindow hinted(t, maker, {{"accumulate_ops", "same_op"}});
      survivor = hinted.hints.fetch();
      mpi::Info other = hinted.hints.fetch();
      if (survivor.is_null() || other.is_null()) return;
      if (!t.check(survivor.get() != other.get(), "MPI_Win_get_info",
                   {ProblemKind::wrong_handle, "gave one handle twice"})) {
        other.release();
        return;
      }
      snapshot = entries_of(t, survivor);
      overwrite(t, other, {{"no_locks", "true"}, {"accumulate_ops", "same_op_no_op"}});
      hinted.hints.expect_unchanged("a change to the result of MPI_Win_get_info");
      other.reset();
      hinted.hints.expect_unchanged("the result of MPI_Win_get_info was freed");
      hinted.hints.change(all_changed(window_hints()));
    }
    expect_entries(t, "the result of MPI_Win_get_info, after its window was changed and freed",
                   entries_of(t, survivor), snapshot);
  }
}

void communicator_gives_no_hints(Context& t) {
  const mpi::Info info = make_info(t, all_changed(window_hints()));
  mpi::Comm comm;
  SETUP_MPI(t, MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, comm.address()));
  const auto scope = t.scope("on a communicator that was given window hints");
  for (auto& maker : kit::window_makers(t, comm)) {
    const HintedWindow plain(t, maker, {});
  }
}

}  // namespace

harness::Cases isolation_cases() {
  return {{.id = "win-info.isolation.windows",
           .claim = "Making, changing and freeing a window touches no other's hints.",
           .source = kWindowInfoSource,
           .run = windows_are_independent},
          {.id = "win-info.isolation.given-info",
           .claim = "An info object may be reused, changed or freed once the window is made.",
           .source = kWindowInfoSource,
           .run = one_info_for_two_windows},
          {.id = "win-info.isolation.set-info-argument",
           .claim = "MPI_Win_set_info does not change its info object.",
           .source = kWindowInfoSource,
           .run = set_info_only_reads},
          {.id = "win-info.isolation.returned-info",
           .claim = "MPI_Win_get_info returns a new object each time.",
           .source = kWindowInfoSource,
           .run = get_info_gives_a_new_object},
          {.id = "win-info.isolation.communicator",
           .claim = "A window takes no hints from its communicator.",
           .source = kWindowInfoSource,
           .run = communicator_gives_no_hints}};
}

}  // namespace commtest::suites::win_info
