// Misbehaviour of window hints. The layer keeps each window's hints itself and echoes them all,
// which is legal: a library that shows few hints would leave a defect little to show in.
#include <algorithm>

#include "tests/faults/win_info/entries.hpp"

namespace {

using fault::active;
using fault::Entries;

constexpr const char* kNoncontig = "alloc_shared_noncontig";

const Entries kDefaults = {{"no_locks", "false"},
                           {"accumulate_ordering", "rar,raw,war,waw"},
                           {"accumulate_ops", "same_op_no_op"},
                           {"same_size", "false"},
                           {"same_disp_unit", "false"},
                           {kNoncontig, "false"}};

struct Window {
  Entries hints;
  bool dynamic = false;
  MPI_Info followed = MPI_INFO_NULL;  // an info object whose changes wrongly reach the window
};

std::map<MPI_Win, Window> windows;

bool has_unknown_key(const Entries& entries) {
  return std::ranges::any_of(entries, [](const auto& entry) {
    return !kDefaults.contains(entry.first) && !entry.first.starts_with("mpi_");
  });
}

void take(Window& window, const Entries& given) {
  for (const auto& [key, value] : given) {
    const bool alias = active("key-prefix-matches") && key.starts_with("no_locks");
    window.hints[alias ? "no_locks" : key] = value;
    if (active("same-size-sets-same-disp-unit") && key == "same_size") {
      window.hints["same_disp_unit"] = value;
    }
  }
}

int record(int code, MPI_Info info, MPI_Win win, bool dynamic = false) {
  static Entries previous;
  if (code != MPI_SUCCESS) return code;
  Window& window = windows[win] = {kDefaults, dynamic};
  if (active("default-ops-is-same-op") && fault::on_last_rank()) {
    window.hints["accumulate_ops"] = "same_op";
  }
  if (active("hints-leak-to-next-window") && info == MPI_INFO_NULL) take(window, previous);
  if (active("window-follows-its-info")) window.followed = info;
  previous = fault::entries_of(info);
  take(window, previous);
  return code;
}

std::string backwards(const std::string& list) {
  const auto comma = list.find(',');
  if (comma == std::string::npos) return list;
  return backwards(list.substr(comma + 1)) + "," + list.substr(0, comma);
}

Entries shown(Entries hints) {
  if (active("no-hint-shown")) return {};
  std::string& ordering = hints["accumulate_ordering"];
  if (active("ordering-loses-last-item") && ordering == "rar,waw") ordering = "rar";
  if (active("ordering-in-other-order")) {
    ordering = backwards(ordering);
    hints["vendor_eager_limit"] = "4096";
  }
  if (active("mpi4-hides-defaults") || active("only-changed-hints-shown")) {
    std::erase_if(hints, [](const auto& hint) {
      return !kDefaults.contains(hint.first) || kDefaults.at(hint.first) == hint.second;
    });
  }
  return hints;
}

}  // namespace

void fault::on_info_set(MPI_Info info, const char* key, const char* value) {
  for (auto& [win, window] : windows) {
    if (window.followed == info) window.hints[key] = value;
  }
}

void fault::on_info_free(MPI_Info info) {
  for (auto& [win, window] : windows) {
    if (window.followed == info) window.followed = MPI_INFO_NULL;
  }
}

int MPI_Get_version(int* version, int* subversion) {
  const int code = PMPI_Get_version(version, subversion);
  if (active("mpi4-hides-defaults") && *version < 4) {
    *version = 4;
    *subversion = 0;
  }
  return code;
}

int MPI_Win_create(void* base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win* win) {
  const int code = PMPI_Win_create(base, size, unit, info, comm, win);
  return record(code, info, *win);
}

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void* base,
                     MPI_Win* win) {
  if (active("unknown-key-fails-allocate") && has_unknown_key(fault::entries_of(info))) {
    return MPI_ERR_INFO_KEY;
  }
  const int code = PMPI_Win_allocate(size, unit, info, comm, base, win);
  return record(code, info, *win);
}

int MPI_Win_allocate_shared(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void* base,
                            MPI_Win* win) {
  Entries real = fault::entries_of(info);
  if (active("noncontig-ignored")) real.erase(kNoncontig);
  if ((active("large-shared-has-gaps") && size > 65536) ||
      (active("noncontig-false-means-true") && real.contains(kNoncontig))) {
    real[kNoncontig] = "true";
  }
  MPI_Info real_info = fault::info_of(real);
  const int code = PMPI_Win_allocate_shared(size, unit, real_info, comm, base, win);
  PMPI_Info_free(&real_info);
  return record(code, info, *win);
}

int MPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win* win) {
  const int code = PMPI_Win_create_dynamic(info, comm, win);
  return record(code, info, *win, true);
}

int MPI_Win_free(MPI_Win* win) {
  windows.erase(*win);
  return PMPI_Win_free(win);
}

int MPI_Win_set_info(MPI_Win win, MPI_Info info) {
  if (active("set-info-ignored")) return MPI_SUCCESS;
  const int code = PMPI_Win_set_info(win, info);
  const Entries given = fault::entries_of(info);
  if (active("set-info-resets-others")) windows[win].hints = kDefaults;
  for (auto& [handle, window] : windows) {
    if (handle == win || active("set-info-reaches-all-windows")) take(window, given);
  }
  if (active("set-info-consumes-keys") && given.contains("no_locks")) {
    PMPI_Info_delete(info, "no_locks");
  }
  const bool refuses = active("unknown-key-fails-set-info") && fault::on_last_rank();
  return refuses && has_unknown_key(given) ? MPI_ERR_INFO_KEY : code;
}

int MPI_Win_get_info(MPI_Win win, MPI_Info* info) {
  Window& window = windows[win];
  const bool null = active("dynamic-info-is-null") && window.dynamic;
  *info = null ? MPI_INFO_NULL : fault::info_of(shown(window.hints));
  if (active("window-follows-returned-info")) window.followed = *info;
  return MPI_SUCCESS;
}

int MPI_Win_lock(int type, int rank, int assertions, MPI_Win win) {
  const auto forbids = [](auto& entry) { return entry.second.hints["no_locks"] == "true"; };
  if (active("no-locks-binds-all-windows") && std::ranges::any_of(windows, forbids)) {
    return MPI_ERR_RMA_SYNC;
  }
  return PMPI_Win_lock(type, rank, assertions, win);
}
