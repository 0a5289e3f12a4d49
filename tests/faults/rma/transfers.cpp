// Misbehaviour of puts and gets.
#include "tests/faults/rma/windows.hpp"

using namespace fault;

namespace {

constexpr const char* kLate = "transfers-start-at-synchronisation";
constexpr MPI_Aint kFragment = 65536;

struct Layout {
  MPI_Aint size = 0;
  MPI_Aint extent = 0;
  MPI_Aint true_lb = 0;
  bool is_one_block = false;
};

Layout layout_of(MPI_Datatype type) {
  if (type == MPI_DATATYPE_NULL) return {};
  Layout layout{.size = bytes_of(1, type)};
  MPI_Aint lb = 0, true_extent = 0;
  PMPI_Type_get_extent(type, &lb, &layout.extent);
  PMPI_Type_get_true_extent(type, &layout.true_lb, &true_extent);
  layout.is_one_block = layout.size > 0 && layout.size == true_extent;
  return layout;
}

bool put_is_held(const Window& window, int target, MPI_Aint bytes) {
  // A single word may be a flag, for which the target would wait for ever.
  if (active("flush-all-skips-last-rank")) {
    return window.locks > 0 && target == window.size - 1 && bytes > 8;
  }
  if (active("flush-local-keeps-put-buffer")) {
    return window.locks > 0 && bytes >= 1024 && bytes <= kFragment;
  }
  if (active("noput-fence-drops-puts")) return window.locks == 0 && !window.in_start;
  return active(kLate);
}

}  // namespace

int MPI_Put(const void* origin, int ocount, MPI_Datatype otype, int target, MPI_Aint disp,
            int tcount, MPI_Datatype ttype, MPI_Win win) {
  take_late_lock();
  const MPI_Aint each = layout_of(otype).size;
  const MPI_Aint bytes = ocount * each;
  if (put_is_held(window_of(win), target, bytes) &&
      hold(win, {Call::put, origin, ocount, otype, target, disp, tcount, ttype})) {
    return MPI_SUCCESS;
  }
  if (active("put-loses-last-fragment") && bytes > kFragment && otype == ttype &&
      kFragment % each == 0) {
    ocount = tcount = (bytes - bytes % kFragment) / each;
  }
  return PMPI_Put(origin, ocount, otype, target, disp, tcount, ttype, win);
}

int MPI_Get(void* origin, int ocount, MPI_Datatype otype, int target, MPI_Aint disp, int tcount,
            MPI_Datatype ttype, MPI_Win win) {
  take_late_lock();
  if (active(kLate) && hold(win, {Call::get, origin, ocount, otype, target, disp, tcount, ttype})) {
    return MPI_SUCCESS;
  }
  const Window& window = window_of(win);
  if (!window.disp_units.empty() && target >= 0 && target < window.size) {
    const int own = window.disp_units[window.rank];
    const int theirs = window.disp_units[target];
    if (own < theirs) disp = disp * own / theirs;  // a larger unit could lead out of the window
  }
  return PMPI_Get(origin, ocount, otype, target, disp, tcount, ttype, win);
}

int MPI_Rput(const void* origin, int ocount, MPI_Datatype otype, int target, MPI_Aint disp,
             int tcount, MPI_Datatype ttype, MPI_Win win, MPI_Request* request) {
  take_late_lock();
  // In a dynamic window the lower bound may be a whole address.
  if (active("rput-ignores-target-lower-bound") && disp >= 0 &&
      window_of(win).flavour != MPI_WIN_FLAVOR_DYNAMIC) {
    const Layout layout = layout_of(ttype);
    if (layout.is_one_block && layout.true_lb > 0 &&
        (tcount == 1 || layout.extent == layout.size)) {
      tcount *= layout.size;
      ttype = MPI_BYTE;
    }
  }
  return PMPI_Rput(origin, ocount, otype, target, disp, tcount, ttype, win, request);
}

int MPI_Rget(void* origin, int ocount, MPI_Datatype otype, int target, MPI_Aint disp, int tcount,
             MPI_Datatype ttype, MPI_Win win, MPI_Request* request) {
  take_late_lock();
  if (active("rget-ignores-origin-extent") && ocount > 1) {
    const Layout layout = layout_of(otype);
    if (layout.is_one_block && layout.true_lb == 0 && layout.extent > layout.size) {
      ocount *= layout.size;
      otype = MPI_BYTE;
    }
  }
  return PMPI_Rget(origin, ocount, otype, target, disp, tcount, ttype, win, request);
}
