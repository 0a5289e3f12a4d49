// A write-behind cache. Every call that could see a write through the same handle empties it.
#include <utility>

#include "tests/faults/io/files.hpp"

using namespace fault;

namespace {

constexpr const char* kUnsynced = "sync-leaves-small-write";

MPI_Aint largest_cached_write() {
  if (active(kUnsynced)) return 512;
  int level = MPI_THREAD_MULTIPLE;  // the cache has no lock
  if (active("writes-wait-for-sync")) PMPI_Query_thread(&level);
  return level == MPI_THREAD_MULTIPLE ? 0 : 1 << 20;
}

}  // namespace

bool fault::hold_write(MPI_File fh, MPI_Offset offset, const void* buffer, int count,
                       MPI_Datatype type) {
  File& file = file_of(fh);
  const MPI_Aint bytes = access_bytes(count, type);
  if (bytes <= 0 || bytes > largest_cached_write() || offset < 0 || !file.native ||
      file.filetype_size <= 0 || bytes % file.etype_size != 0 ||
      (file.mode & (MPI_MODE_RDONLY | MPI_MODE_SEQUENTIAL)) != 0) {
    return false;
  }
  int atomic = 0;
  PMPI_File_get_atomicity(fh, &atomic);
  if (atomic != 0) return false;
  file.held.push_back({offset, packed(buffer, count, type)});
  return true;
}

void fault::write_held(MPI_File fh) {
  File& file = file_of(fh);
  if (file.held.empty()) return;
  for (const auto& [offset, data] : file.held) {
    const int code =
        PMPI_File_write_at(fh, offset, data.data(), data.size(), MPI_BYTE, MPI_STATUS_IGNORE);
    if (code != MPI_SUCCESS) file.late_error = code;
  }
  file.held.clear();
}

int MPI_File_sync(MPI_File fh) {
  if (!active(kUnsynced)) write_held(fh);
  const int written = std::exchange(file_of(fh).late_error, MPI_SUCCESS);
  const int code = PMPI_File_sync(fh);
  return written != MPI_SUCCESS ? written : code;
}

int MPI_File_set_atomicity(MPI_File fh, int flag) {
  write_held(fh);
  return PMPI_File_set_atomicity(fh, flag);
}
