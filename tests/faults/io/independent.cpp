// Misbehaviour of reads and writes that one rank makes alone.
#include "tests/faults/io/files.hpp"

using namespace fault;

namespace {

// The file of the last MPI_File_iwrite, until the program next waits or tests, and where it began.
thread_local MPI_File writing = MPI_FILE_NULL;
thread_local MPI_Offset writing_from = 0;

}  // namespace

int MPI_File_write_at(MPI_File fh, MPI_Offset offset, const void* buffer, int count,
                      MPI_Datatype type, MPI_Status* status) {
  constexpr MPI_Aint kStaged = 32768;
  const MPI_Aint bytes = access_bytes(count, type);
  if (hold_write(fh, offset, buffer, count, type)) {
    set_bytes(status, bytes);
    return MPI_SUCCESS;
  }
  type = begin_access(fh, type);
  if (active("gapped-write-repeats-first-32k") && bytes > kStaged && file_of(fh).native &&
      !is_dense(type)) {
    std::vector<char> data = packed(buffer, count, type);
    for (MPI_Aint n = kStaged; n < bytes; ++n) data[n] = data[n - kStaged];
    return PMPI_File_write_at(fh, offset, data.data(), data.size(), MPI_BYTE, status);
  }
  return PMPI_File_write_at(fh, offset, buffer, count, type, status);
}

int MPI_File_read_shared(MPI_File fh, void* buffer, int count, MPI_Datatype type,
                         MPI_Status* status) {
  const int code = PMPI_File_read_shared(fh, buffer, count, begin_access(fh, type), status);
  if (active("short-shared-read-counts-all") && code == MPI_SUCCESS &&
      status != MPI_STATUS_IGNORE) {
    int bytes = 0;
    PMPI_Get_count(status, MPI_BYTE, &bytes);
    // A loop that reads until it gets nothing must still end.
    if (bytes > 0) set_bytes(status, access_bytes(count, type));
  }
  return code;
}

int MPI_File_iread_at(MPI_File fh, MPI_Offset offset, void* buffer, int count, MPI_Datatype type,
                      MPI_Request* request) {
  const int code = PMPI_File_iread_at(fh, offset, buffer, count, begin_access(fh, type), request);
  const MPI_Aint bytes = access_bytes(count, type);
  if (active("iread-at-moves-pointer") && code == MPI_SUCCESS && bytes > 0) {
    PMPI_File_seek(fh, offset + bytes / file_of(fh).etype_size, MPI_SEEK_SET);
  }
  return code;
}

int MPI_File_iwrite(MPI_File fh, const void* buffer, int count, MPI_Datatype type,
                    MPI_Request* request) {
  if (active("pending-iwrites-share-offset") && fh != MPI_FILE_NULL) {
    if (writing == fh) PMPI_File_seek(fh, writing_from, MPI_SEEK_SET);
    writing = fh;
    writing_from = position_of(fh);
  }
  return PMPI_File_iwrite(fh, buffer, count, begin_access(fh, type), request);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  writing = MPI_FILE_NULL;
  return PMPI_Wait(request, status);
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status* statuses) {
  writing = MPI_FILE_NULL;
  return PMPI_Waitall(count, requests, statuses);
}

int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  writing = MPI_FILE_NULL;
  return PMPI_Waitany(count, requests, index, status);
}

int MPI_Waitsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status* statuses) {
  writing = MPI_FILE_NULL;
  return PMPI_Waitsome(count, requests, done, indices, statuses);
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  writing = MPI_FILE_NULL;
  return PMPI_Test(request, flag, status);
}

int MPI_Testall(int count, MPI_Request requests[], int* flag, MPI_Status* statuses) {
  writing = MPI_FILE_NULL;
  return PMPI_Testall(count, requests, flag, statuses);
}

int MPI_Testany(int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status) {
  writing = MPI_FILE_NULL;
  return PMPI_Testany(count, requests, index, flag, status);
}

int MPI_Testsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status* statuses) {
  writing = MPI_FILE_NULL;
  return PMPI_Testsome(count, requests, done, indices, statuses);
}
