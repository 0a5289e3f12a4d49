// Misbehaviour of collective reads and writes.
#include <unistd.h>

#include "tests/faults/io/files.hpp"

using namespace fault;

namespace {

// Reads and writes wrap alike, so the library agrees with itself.
MPI_Offset wrapped(MPI_Offset offset) {
  return active("collective-offset-wraps-at-4g") && offset > 0 ? offset & 0xFFFFFFFF : offset;
}

// Clears a byte of the first hole within a write, as data sieving would if it did not read first.
void clear_first_hole(MPI_File fh, const File& file, MPI_Aint bytes) {
  constexpr MPI_Aint kMostEtypes = 4096;
  const MPI_Offset first = position_of(fh);
  MPI_Offset end = 0;
  for (MPI_Aint n = 0; n < bytes / file.etype_size && n < kMostEtypes; ++n) {
    MPI_Offset byte = 0;
    PMPI_File_get_byte_offset(fh, first + n, &byte);
    if (n > 0 && byte > end) {
      if (pwrite(file.descriptor, "", 1, end) > 0) fsync(file.descriptor);
      return;
    }
    end = byte + file.etype_size;
  }
}

}  // namespace

int MPI_File_write_at_all(MPI_File fh, MPI_Offset offset, const void* buffer, int count,
                          MPI_Datatype type, MPI_Status* status) {
  return PMPI_File_write_at_all(fh, wrapped(offset), buffer, count, begin_access(fh, type), status);
}

int MPI_File_read_at_all(MPI_File fh, MPI_Offset offset, void* buffer, int count, MPI_Datatype type,
                         MPI_Status* status) {
  return PMPI_File_read_at_all(fh, wrapped(offset), buffer, count, begin_access(fh, type), status);
}

int MPI_File_write_all(MPI_File fh, const void* buffer, int count, MPI_Datatype type,
                       MPI_Status* status) {
  const File& file = file_of(fh);
  if (active("write-all-zeroes-a-hole") && file.comm != MPI_COMM_NULL) {
    if (file.native && file.filetype_size > 0)
      clear_first_hole(fh, file, access_bytes(count, type));
    PMPI_Barrier(file.comm);  // a hole that another rank fills comes out right
  }
  return PMPI_File_write_all(fh, buffer, count, begin_access(fh, type), status);
}

int MPI_File_write_ordered(MPI_File fh, const void* buffer, int count, MPI_Datatype type,
                           MPI_Status* status) {
  type = begin_access(fh, type);
  const File& file = file_of(fh);
  if (!active("ordered-write-uses-world-ranks") || file.comm == MPI_COMM_NULL) {
    return PMPI_File_write_ordered(fh, buffer, count, type, status);
  }
  MPI_Comm sorted = MPI_COMM_NULL;
  PMPI_Comm_split(file.comm, 0, rank_in(), &sorted);
  int code = MPI_SUCCESS;
  for (int turn = 0; turn < size_of(sorted); ++turn) {
    if (turn == rank_in(sorted)) code = PMPI_File_write_shared(fh, buffer, count, type, status);
    PMPI_Barrier(sorted);
  }
  PMPI_Comm_free(&sorted);
  return code;
}
