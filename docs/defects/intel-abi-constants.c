// Uses one of the constants that the standard ABI numbers in another way than its draft. Build it
// with the header of MPI 5.0, and link it to libmpi_abi.
// Run for intel-abi-errors-return-aborts: mpiexec -n 1 ./a.out errors
// Run for intel-abi-seeks-elsewhere: mpiexec -n 1 ./a.out seek
// Run for intel-abi-file-arrays-abort: mpiexec -n 1 ./a.out subarray
// Run for intel-abi-f90-combiners: mpiexec -n 1 ./a.out combiner
// Run for intel-abi-attribute-keys: mpiexec -n 1 ./a.out attribute
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static int differs(const char* what, long expected, long observed) {
  printf("%s: expected %ld, observed %ld\n", what, expected, observed);
  return expected != observed;
}

static int errors(void) {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  return differs("code", MPI_SUCCESS, MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER));
}

static int seek(MPI_File file) {
  MPI_Offset position;
  MPI_File_set_size(file, 100);
  MPI_File_seek(file, 7, MPI_SEEK_SET);
  MPI_File_get_position(file, &position);
  return differs("position", 7, position);
}

static int subarray(MPI_File file) {
  const int size = 8, part = 2, start = 1;
  MPI_Datatype type;
  MPI_Type_create_subarray(1, &size, &part, &start, MPI_ORDER_C, MPI_INT, &type);
  MPI_Type_commit(&type);
  const int code = MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL);
  MPI_Type_free(&type);
  return differs("code", MPI_SUCCESS, code);
}

static int combiner(void) {
  int integers, addresses, types, observed;
  MPI_Datatype type;
  MPI_Type_create_f90_integer(9, &type);
  MPI_Type_get_envelope(type, &integers, &addresses, &types, &observed);
  return differs("combiner", MPI_COMBINER_F90_INTEGER, observed);
}

static int attribute(void) {
  int added, flag;
  int* last;
  MPI_Add_error_class(&added);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last, &flag);
  return differs("MPI_LASTUSEDCODE covers the new class", 1, flag && *last >= added);
}

int main(int argc, char** argv) {
  MPI_File file;
  MPI_Init(&argc, &argv);
  MPI_File_open(MPI_COMM_WORLD, "test.dat",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  const char* what = argc > 1 ? argv[1] : "errors";
  const int wrong = strcmp(what, "errors") == 0     ? errors()
                    : strcmp(what, "seek") == 0     ? seek(file)
                    : strcmp(what, "subarray") == 0 ? subarray(file)
                    : strcmp(what, "combiner") == 0 ? combiner()
                                                    : attribute();
  MPI_File_close(&file);
  MPI_Finalize();
  return wrong;
}
