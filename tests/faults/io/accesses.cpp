// What all reads and writes have in common, and the ones that have no misbehaviour of their own.
#include "tests/faults/io/files.hpp"

using namespace fault;

namespace {

MPI_Datatype two_bytes() {
  static MPI_Datatype type = MPI_DATATYPE_NULL;
  if (type == MPI_DATATYPE_NULL) {
    PMPI_Type_contiguous(2, MPI_BYTE, &type);
    PMPI_Type_commit(&type);
  }
  return type;
}

}  // namespace

MPI_Datatype fault::begin_access(MPI_File fh, MPI_Datatype type) {
  write_held(fh);
  const bool unswapped = active("external32-leaves-shorts") && !file_of(fh).native &&
                         (type == MPI_SHORT || type == MPI_UNSIGNED_SHORT || type == MPI_INT16_T ||
                          type == MPI_UINT16_T);
  return unswapped ? two_bytes() : type;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define AT_POINTER(name, Buffer, Result)                                                        \
  int MPI_File_##name(MPI_File fh, Buffer* buffer, int count, MPI_Datatype type, Result* out) { \
    return PMPI_File_##name(fh, buffer, count, begin_access(fh, type), out);                    \
  }
#define AT_OFFSET(name, Buffer, Result)                                              \
  int MPI_File_##name(MPI_File fh, MPI_Offset offset, Buffer* buffer, int count,     \
                      MPI_Datatype type, Result* out) {                              \
    return PMPI_File_##name(fh, offset, buffer, count, begin_access(fh, type), out); \
  }
#define BEGIN_AT_POINTER(name, Buffer)                                             \
  int MPI_File_##name(MPI_File fh, Buffer* buffer, int count, MPI_Datatype type) { \
    return PMPI_File_##name(fh, buffer, count, begin_access(fh, type));            \
  }
#define BEGIN_AT_OFFSET(name, Buffer)                                            \
  int MPI_File_##name(MPI_File fh, MPI_Offset offset, Buffer* buffer, int count, \
                      MPI_Datatype type) {                                       \
    return PMPI_File_##name(fh, offset, buffer, count, begin_access(fh, type));  \
  }
// NOLINTEND(bugprone-macro-parentheses)

AT_POINTER(read, void, MPI_Status)
AT_POINTER(read_all, void, MPI_Status)
AT_POINTER(read_ordered, void, MPI_Status)
AT_POINTER(iread, void, MPI_Request)
AT_POINTER(iread_all, void, MPI_Request)
AT_POINTER(iread_shared, void, MPI_Request)
AT_POINTER(write, const void, MPI_Status)
AT_POINTER(write_shared, const void, MPI_Status)
AT_POINTER(iwrite_all, const void, MPI_Request)
AT_POINTER(iwrite_shared, const void, MPI_Request)
AT_OFFSET(read_at, void, MPI_Status)
AT_OFFSET(iread_at_all, void, MPI_Request)
AT_OFFSET(iwrite_at, const void, MPI_Request)
AT_OFFSET(iwrite_at_all, const void, MPI_Request)
BEGIN_AT_POINTER(read_all_begin, void)
BEGIN_AT_POINTER(read_ordered_begin, void)
BEGIN_AT_POINTER(write_all_begin, const void)
BEGIN_AT_POINTER(write_ordered_begin, const void)
BEGIN_AT_OFFSET(read_at_all_begin, void)
BEGIN_AT_OFFSET(write_at_all_begin, const void)
