// Misbehaviour of views, and of the file pointers that count in them.
#include "tests/faults/io/files.hpp"

using namespace fault;

int MPI_File_set_view(MPI_File fh, MPI_Offset displacement, MPI_Datatype etype,
                      MPI_Datatype filetype, const char* representation, MPI_Info info) {
  write_held(fh);
  File& file = file_of(fh);
  MPI_Offset shared = 0;
  const bool kept =
      active("set-view-keeps-shared-pointer") && (file.mode & MPI_MODE_SEQUENTIAL) == 0;
  if (kept) {
    // The seek waits for every rank's accesses, so that all read the same position.
    PMPI_File_seek_shared(fh, 0, MPI_SEEK_CUR);
    PMPI_File_get_position_shared(fh, &shared);
  }
  if (active("hints-are-ignored")) info = MPI_INFO_NULL;
  const int code = PMPI_File_set_view(fh, displacement, etype, filetype, representation, info);
  if (code != MPI_SUCCESS) return code;
  file.displacement = displacement;
  file.etype_size = bytes_of(1, etype);
  file.filetype_size = bytes_of(1, filetype);
  file.native = std::string_view(representation) == "native";
  if (kept) PMPI_File_seek_shared(fh, shared, MPI_SEEK_SET);
  return code;
}

int MPI_File_seek(MPI_File fh, MPI_Offset offset, int whence) {
  write_held(fh);
  const File& file = file_of(fh);
  if (active("seek-end-ignores-displacement") && whence == MPI_SEEK_END && file.etype_size > 0) {
    offset += file.displacement / file.etype_size;
  }
  if (active("far-seek-falls-short") && whence == MPI_SEEK_SET && offset > 8) --offset;
  return PMPI_File_seek(fh, offset, whence);
}

int MPI_File_seek_shared(MPI_File fh, MPI_Offset offset, int whence) {
  write_held(fh);
  return PMPI_File_seek_shared(fh, offset, whence);
}

int MPI_File_get_byte_offset(MPI_File fh, MPI_Offset offset, MPI_Offset* byte) {
  const File& file = file_of(fh);
  if (!active("byte-offset-tiles-by-size") || file.filetype_size <= 0 || offset < 0) {
    return PMPI_File_get_byte_offset(fh, offset, byte);
  }
  const MPI_Offset per_tile = file.filetype_size / file.etype_size;
  const int code = PMPI_File_get_byte_offset(fh, offset % per_tile, byte);
  if (code == MPI_SUCCESS) *byte += offset / per_tile * file.filetype_size;
  return code;
}
