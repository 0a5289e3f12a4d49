#include "suites/rma/int_window.hpp"

#include <sched.h>

#include <algorithm>

#include "core/mpi/comms.hpp"
#include "core/support/clock.hpp"

namespace commtest::suites::rma {
namespace {

constexpr int kOrderTag = 77;

}  // namespace

IntWindow::IntWindow(Context& t, kit::WindowMaker& maker, int count)
    : t_(t),
      maker_(maker),
      // Whole lines, so that no two ranks share one.
      window_(maker.make(MPI_INFO_NULL, {MPI_Aint{(count + 15) / 16} * 64, sizeof(int)})),
      count_(count),
      rank_(mpi::rank_in(maker.comm())),
      size_(mpi::size_of(maker.comm())) {
  if (maker.flavour() == kit::Flavour::dynamic) {
    const auto bytes = static_cast<MPI_Aint>(count * sizeof(int));
    MPI_Aint start = 0;
    SETUP_MPI(t, MPI_Alloc_mem(bytes, MPI_INFO_NULL, attached_.address()));
    window_.base = attached_;
    SETUP_MPI(t, MPI_Win_attach(window_.win, window_.base, bytes));
    SETUP_MPI(t, MPI_Get_address(window_.base, &start));
    starts_.resize(size_);
    SETUP_MPI(t, PMPI_Allgather(&start, 1, MPI_AINT, starts_.data(), 1, MPI_AINT, maker.comm()));
  }
  fill(kUnset);
}

IntWindow::~IntWindow() {
  if (attached_.is_null() || std::uncaught_exceptions() > 0) return;
  PMPI_Barrier(maker_.comm());
  MPI_Win_detach(window_.win, attached_);
}

mpi::Group IntWindow::group(const Ints& ranks) const {
  mpi::Group all;
  mpi::Group some;
  SETUP_MPI(t_, MPI_Comm_group(maker_.comm(), all.address()));
  SETUP_MPI(t_, MPI_Group_incl(all, static_cast<int>(ranks.size()), ranks.data(), some.address()));
  return some;
}

MPI_Aint IntWindow::at(int target, int index) const {
  return starts_.empty() ? index : starts_[target] + static_cast<MPI_Aint>(index * sizeof(int));
}

// The lock brings the private and public copies together in the separate memory model.
void IntWindow::fill(int value) const {
  barrier();
  SETUP_MPI(t_, MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank_, 0, window_.win));
  std::fill_n(&(*this)[0], count_, value);
  SETUP_MPI(t_, MPI_Win_unlock(rank_, window_.win));
  barrier();
}

Ints IntWindow::contents() const {
  barrier();
  SETUP_MPI(t_, MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank_, 0, window_.win));
  Ints all(&(*this)[0], &(*this)[0] + count_);
  SETUP_MPI(t_, MPI_Win_unlock(rank_, window_.win));
  barrier();
  return all;
}

void IntWindow::barrier() const { PMPI_Barrier(maker_.comm()); }

void IntWindow::tell(int rank) const {
  PMPI_Send(nullptr, 0, MPI_INT, rank, kOrderTag, maker_.comm());
}

void IntWindow::hear(int rank) const {
  PMPI_Recv(nullptr, 0, MPI_INT, rank, kOrderTag, maker_.comm(), MPI_STATUS_IGNORE);
}

namespace {

void for_each_maker(Context& t, const char* function,
                    const std::function<void(kit::WindowMaker&)>& body) {
  for (kit::WindowMaker& maker : kit::window_makers(t)) {
    const std::string constructor = constructor_name(maker.flavour());
    const auto scope = t.scope("on a window from " + constructor, {{"win", constructor}});
    t.trial({function}, [&] { body(maker); });
  }
}

}  // namespace

CaseBody on_each_maker(const char* function, void (*body)(Context&, kit::WindowMaker&)) {
  return [=](Context& t) {
    for_each_maker(t, function, [&](kit::WindowMaker& maker) { body(t, maker); });
  };
}

CaseBody on_each_window(const char* function, int count, void (*body)(Context&, const IntWindow&)) {
  return [=](Context& t) {
    for_each_maker(t, function,
                   [&](kit::WindowMaker& maker) { body(t, IntWindow(t, maker, count)); });
  };
}

void be_late() {
  constexpr double kSecondsLate = 0.002;
  for (const double end = monotonic_seconds() + kSecondsLate; monotonic_seconds() < end;) {
    int found = 0;
    PMPI_Iprobe(MPI_ANY_SOURCE, kOrderTag + 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    sched_yield();
  }
}

bool expect_int(Context& t, const char* call, int observed, int expected, const char* wrong,
                ProblemKind kind) {
  return expect_ints(t, call, {observed}, {expected}, wrong, kind);
}

bool expect_ints(Context& t, const char* call, const Ints& observed, const Ints& expected,
                 const char* wrong, ProblemKind kind) {
  const auto [right, found] = std::ranges::mismatch(expected, observed);
  if (right == expected.end()) return t.passed();
  const std::string place = fmt::format("int {} of {}", right - expected.begin(), expected.size());
  return t.fail(
      call, harness::shown_by(kind, wrong, place, std::to_string(*right), std::to_string(*found))
                .about("ints"));
}

}  // namespace commtest::suites::rma
