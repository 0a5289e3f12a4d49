#pragma once

#include <vector>

#include "tests/faults/buffers.hpp"

namespace fault {

struct HeldWrite {
  MPI_Offset offset;
  std::vector<char> data;
};

struct File {
  int mode = MPI_MODE_RDONLY;
  MPI_Comm comm = MPI_COMM_NULL;  // the layer's own, only where a misbehaviour needs it
  int descriptor = -1;            // likewise
  // The view.
  MPI_Offset displacement = 0;
  MPI_Aint etype_size = 1;
  MPI_Aint filetype_size = 1;
  bool native = true;
  std::vector<HeldWrite> held;
  int late_error = MPI_SUCCESS;  // of a cached write, for the next sync or close to report
};

File& file_of(MPI_File fh);

// Keeps a copy of a small write at an explicit offset, if the chosen misbehaviour caches it.
bool hold_write(MPI_File fh, MPI_Offset offset, const void* buffer, int count, MPI_Datatype type);

// Passes the cached writes on to the library.
void write_held(MPI_File fh);

// Every read and write begins with this. Returns the type that the library is to see.
MPI_Datatype begin_access(MPI_File fh, MPI_Datatype type);

inline MPI_Offset position_of(MPI_File fh) {
  MPI_Offset position = 0;
  PMPI_File_get_position(fh, &position);
  return position;
}

// The size of an access, or 0 if its arguments are wrong.
inline MPI_Aint access_bytes(int count, MPI_Datatype type) {
  return count <= 0 || type == MPI_DATATYPE_NULL ? 0 : bytes_of(count, type);
}

inline void set_bytes(MPI_Status* status, MPI_Aint bytes) {
  if (status == MPI_STATUS_IGNORE) return;
  PMPI_Status_set_elements_x(status, MPI_BYTE, bytes);
  PMPI_Status_set_cancelled(status, 0);
}

}  // namespace fault
