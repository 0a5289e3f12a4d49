// Misbehaviour of whole files: opening, deleting, sizes and hints.
#include "tests/faults/io/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <map>
#include <mutex>

using namespace fault;

namespace {

constexpr const char* kDirty = "new-region-is-not-zero";

std::mutex files_mutex;
std::map<MPI_File, File> files;

MPI_Info hints(MPI_Info info) { return active("hints-are-ignored") ? MPI_INFO_NULL : info; }

// Collective. The barriers keep every rank's own writes apart from the filling.
int resize(int (*call)(MPI_File, MPI_Offset), MPI_File fh, MPI_Offset size) {
  constexpr MPI_Offset kMost = 4096;  // the rest stays sparse
  write_held(fh);
  const File& file = file_of(fh);
  if (!active(kDirty) || file.comm == MPI_COMM_NULL) return call(fh, size);
  PMPI_Barrier(file.comm);
  const MPI_Offset before = lseek(file.descriptor, 0, SEEK_END);
  PMPI_Barrier(file.comm);
  const int code = call(fh, size);
  PMPI_Barrier(file.comm);
  if (code == MPI_SUCCESS && rank_in(file.comm) == 0 && before >= 0 && size > before) {
    const std::vector<char> filling(size - before < kMost ? size - before : kMost, '\xA5');
    if (pwrite(file.descriptor, filling.data(), filling.size(), before) > 0) fsync(file.descriptor);
  }
  PMPI_Barrier(file.comm);
  return code;
}

}  // namespace

File& fault::file_of(MPI_File fh) {
  const std::lock_guard guard(files_mutex);
  return files[fh];
}

int MPI_File_open(MPI_Comm comm, const char* name, int mode, MPI_Info info, MPI_File* fh) {
  const int code = PMPI_File_open(comm, name, mode, hints(info), fh);
  if (code != MPI_SUCCESS) return code;
  File& file = file_of(*fh) = {.mode = mode};
  if (active(kDirty) || active("write-all-zeroes-a-hole") ||
      active("ordered-write-uses-world-ranks")) {
    PMPI_Comm_split(comm, 0, 0, &file.comm);  // MPI_Comm_dup would run attribute callbacks
    if ((mode & MPI_MODE_RDONLY) == 0) file.descriptor = open(name, O_WRONLY | O_CLOEXEC);
  }
  if (active("write-only-create-truncates") && mode == (MPI_MODE_CREATE | MPI_MODE_WRONLY)) {
    PMPI_File_set_size(*fh, 0);
  }
  if (active("append-leaves-shared-pointer") && (mode & MPI_MODE_APPEND) != 0) {
    PMPI_File_seek_shared(*fh, 0, MPI_SEEK_SET);
  }
  return code;
}

int MPI_File_close(MPI_File* fh) {
  if (fh == nullptr) return PMPI_File_close(fh);
  write_held(*fh);
  File& file = file_of(*fh);
  const int written = file.late_error;
  if (file.comm != MPI_COMM_NULL) PMPI_Comm_free(&file.comm);
  if (file.descriptor >= 0) close(file.descriptor);
  file = {};
  const int code = PMPI_File_close(fh);
  return written != MPI_SUCCESS ? written : code;
}

int MPI_File_delete(const char* name, MPI_Info info) {
  const int code = PMPI_File_delete(name, hints(info));
  if (code == MPI_SUCCESS || !active("deleting-missing-file-succeeds")) return code;
  int error_class = 0;
  PMPI_Error_class(code, &error_class);
  return error_class == MPI_ERR_NO_SUCH_FILE ? MPI_SUCCESS : code;
}

int MPI_File_set_size(MPI_File fh, MPI_Offset size) { return resize(PMPI_File_set_size, fh, size); }

int MPI_File_preallocate(MPI_File fh, MPI_Offset size) {
  return resize(active("preallocate-truncates") ? PMPI_File_set_size : PMPI_File_preallocate, fh,
                size);
}

int MPI_File_get_size(MPI_File fh, MPI_Offset* size) {
  write_held(fh);
  return PMPI_File_get_size(fh, size);
}

int MPI_File_set_info(MPI_File fh, MPI_Info info) {
  if (!active("hints-are-ignored") || info == MPI_INFO_NULL) return PMPI_File_set_info(fh, info);
  PMPI_Info_create(&info);
  const int code = PMPI_File_set_info(fh, info);
  PMPI_Info_free(&info);
  return code;
}
