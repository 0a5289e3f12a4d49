// A window must work as its own hints allow, whatever other windows were told.
#include <array>
#include <cstdint>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "suites/win_info/hinted_window.hpp"
#include "suites/win_info/topics.hpp"

namespace commtest::suites::win_info {
namespace {

using harness::Context;

enum class Parts { alike, uneven };

// A window in which each rank works on one integer of the next rank. Every member is collective.
class Ring {
 public:
  Ring(Context& t, kit::WindowMaker& maker, const Entries& given, Parts parts = Parts::alike)
      : t_(t),
        scope_(t, fmt::format("on a window from {}", constructor_name(maker.flavour()))),
        comm_(maker.comm()),
        target_(neighbour(1)),
        hinted_(t, maker, given, extent(neighbour(0), parts)),
        win_(hinted_.window.win) {
    if (maker.flavour() == kit::Flavour::dynamic) {
      attach();
    } else {
      cell_ = static_cast<std::int64_t*>(hinted_.window.base) + kCell;
      place_ = kCell * MPI_Aint{sizeof *cell_} / extent(target_, parts).disp_unit;
    }
    *cell_ = 0;
  }
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() {
    if (cell_ == &attached_) MPI_Win_detach(win_, cell_);
  }

  HintWatch& hints() { return hinted_.hints; }

  // One operator, in any order and without a lock: allowed under every hint.
  void check_fenced_sums() {
    const std::int64_t before = *cell_;
    const std::int64_t term = neighbour(0) + 1;
    CHECK_MPI(t_, MPI_Win_fence(MPI_MODE_NOPRECEDE, win_));
    for (int i = 0; i < 3; ++i) {
      CHECK_MPI(t_, MPI_Accumulate(&term, 1, MPI_INT64_T, target_, place_, 1, MPI_INT64_T, MPI_SUM,
                                   win_));
    }
    CHECK_MPI(t_, MPI_Win_fence(MPI_MODE_NOSUCCEED, win_));
    t_.equal("the sum of three MPI_Accumulate calls", *cell_ - before,
             std::int64_t{3} * (neighbour(-1) + 1));
  }

  // Writes and reads in turn with no flush between, so only the default ordering orders them.
  void check_locked_ordering() {
    constexpr std::array<std::int64_t, 6> kWritten = {11, 12, 21, 22, 31, 32};
    std::array<std::int64_t, 3> read{};
    SETUP_MPI(t_, MPI_Barrier(comm_));
    if (CHECK_MPI(t_, MPI_Win_lock(MPI_LOCK_SHARED, target_, 0, win_))) {
      for (std::size_t i = 0; i < kWritten.size(); ++i) {
        CHECK_MPI(t_, MPI_Accumulate(&kWritten[i], 1, MPI_INT64_T, target_, place_, 1, MPI_INT64_T,
                                     MPI_REPLACE, win_));
        if (i % 2 == 0) continue;
        CHECK_MPI(t_, MPI_Fetch_and_op(&kWritten[i], &read[i / 2], MPI_INT64_T, target_, place_,
                                       MPI_NO_OP, win_));
      }
      CHECK_MPI(t_, MPI_Win_unlock(target_, win_));
      t_.equal("what was read between ordered accumulates", read, {12, 22, 32});
    }
    SETUP_MPI(t_, MPI_Barrier(comm_));
    if (CHECK_MPI(t_, MPI_Win_lock_all(0, win_))) CHECK_MPI(t_, MPI_Win_unlock_all(win_));
    SETUP_MPI(t_, MPI_Barrier(comm_));
  }

  // The hint may be ignored, so showing it wrongly only warns.
  void warn_unless_lockable() {
    const int code = TRY_MPI(t_, MPI_Win_lock_all(0, win_));
    if (t_.warn_unless(code == MPI_SUCCESS, hinted_.hints.subject("no_locks"),
                       {ProblemKind::wrong_error,
                        "is \"false\" again, but MPI_Win_lock_all gives " + mpi::class_name(code),
                        "MPI_SUCCESS", mpi::class_name(code)})) {
      CHECK_MPI(t_, MPI_Win_unlock_all(win_));
    }
  }

 private:
  static constexpr int kCell = 2;

  static kit::WindowExtent extent(int rank, Parts parts) {
    if (parts == Parts::alike) return {};
    return {.bytes = 32 + 16 * (rank % 3), .disp_unit = 1 << (rank % 4)};
  }

  int neighbour(int step) const {
    return (mpi::rank_in(comm_) + mpi::size_of(comm_) + step) % mpi::size_of(comm_);
  }

  void attach() {
    cell_ = &attached_;
    MPI_Aint address = 0;
    SETUP_MPI(t_, MPI_Win_attach(win_, cell_, sizeof attached_));
    SETUP_MPI(t_, MPI_Get_address(cell_, &address));
    SETUP_MPI(t_, MPI_Sendrecv(&address, 1, MPI_AINT, neighbour(-1), 0, &place_, 1, MPI_AINT,
                               target_, 0, comm_, MPI_STATUS_IGNORE));
  }

  Context& t_;
  Context::Scope scope_;
  MPI_Comm comm_;
  int target_;
  std::int64_t attached_ = 0;
  HintedWindow hinted_;
  MPI_Win win_;
  std::int64_t* cell_ = nullptr;
  MPI_Aint place_ = 0;  // of the target's integer
};

void hinted_window_works(Context& t) {
  for (auto& maker : kit::window_makers(t)) {
    Ring(t, maker, all_changed(window_hints())).check_fenced_sums();
    Ring later(t, maker, {});
    later.hints().change(all_changed(window_hints()));
    later.check_fenced_sums();
  }
}

void default_window_locks_and_orders(Context& t) {
  for (auto& maker : kit::window_makers(t)) {
    const HintedWindow neighbour(t, maker, all_changed(window_hints()));
    Ring(t, maker, {}).check_locked_ordering();
  }
}

void spelt_out_defaults_work(Context& t) {
  for (auto& maker : kit::window_makers(t)) {
    Ring ring(t, maker, all_defaults(window_hints()), Parts::uneven);
    ring.check_fenced_sums();
    ring.check_locked_ordering();
  }
}

void locks_come_back(Context& t) {
  for (auto& maker : kit::window_makers(t)) {
    Ring ring(t, maker, {{"no_locks", "true"}});
    ring.hints().change({{"no_locks", "false"}});
    // A library may ignore the change, and then the promise not to lock still binds.
    int lifted = ring.hints().reports("no_locks", "false") ? 1 : 0;
    SETUP_MPI(t, MPI_Allreduce(MPI_IN_PLACE, &lifted, 1, MPI_INT, MPI_LAND, maker.comm()));
    if (lifted != 0) ring.warn_unless_lockable();
  }
}

}  // namespace

harness::Cases rma_behaviour_cases() {
  const char* const source = "MPI, Window Creation; One-Sided Communications: Ordering";
  return {{.id = "win-info.rma.hinted",
           .claim = "Under every hint, given early or late, fenced sums are right.",
           .source = source,
           .run = hinted_window_works},
          {.id = "win-info.rma.default",
           .claim = "A window without hints can be locked and orders accumulates, even beside one "
                    "with hints.",
           .source = source,
           .run = default_window_locks_and_orders},
          {.id = "win-info.rma.explicit-defaults",
           .claim = "Hints given at their defaults allow locks, and sizes and units that differ.",
           .source = source,
           .run = spelt_out_defaults_work},
          {.id = "win-info.rma.no-locks-lifted",
           .claim = "A window that shows no_locks=false again can be locked.",
           .source = source,
           .run = locks_come_back}};
}

}  // namespace commtest::suites::win_info
