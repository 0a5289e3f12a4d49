// The datatypes of Fortran's kinds, which C can ask for too.

#include <array>

#include "core/mpi/checks.hpp"
#include "suites/datatype/topics.hpp"

namespace commtest::suites::datatype {
namespace {

// `least_bytes` is what the digits that were asked for need.
void expect_kind(harness::Context& t, const char* call, MPI_Datatype type, int combiner,
                 const std::vector<int>& arguments, int least_bytes) {
  if (!t.check(type != MPI_DATATYPE_NULL, call,
               {ProblemKind::wrong_handle, "gives MPI_DATATYPE_NULL"}))
    return;
  int size = 0;
  if (CHECK_SYNC_MPI(t, MPI_Type_size(type, &size))) {
    t.check(size >= least_bytes, call,
            {ProblemKind::wrong_value, "gives a datatype that is too small"});
  }
  int integers = -1;
  int addresses = -1;
  int types = -1;
  int found = MPI_UNDEFINED;
  if (!CHECK_SYNC_MPI(t, MPI_Type_get_envelope(type, &integers, &addresses, &types, &found)) ||
      !t.equal(fmt::format("the envelope of a datatype from {}", call),
               std::array{found, integers, addresses, types},
               {combiner, static_cast<int>(arguments.size()), 0, 0})) {
    return;
  }
  std::vector<int> decoded(integers, -1);
  MPI_Aint no_address = 0;
  MPI_Datatype no_type = MPI_DATATYPE_NULL;
  if (CHECK_SYNC_MPI(
          t, MPI_Type_get_contents(type, integers, 0, 0, decoded.data(), &no_address, &no_type))) {
    t.equal(fmt::format("the contents of a datatype from {}", call), decoded, arguments);
  }
}

// The datatypes count as predefined, so they are not freed.
void kinds(harness::Context& t) {
  if (int size = 0; MPI_REAL == MPI_DATATYPE_NULL ||
                    PMPI_Type_size(MPI_REAL, &size) != MPI_SUCCESS || size == 0) {
    t.unsupported("the library was built without Fortran");
  }
  MPI_Datatype integer = MPI_DATATYPE_NULL;
  if (CHECK_MPI(t, MPI_Type_create_f90_integer(9, &integer))) {
    expect_kind(t, "MPI_Type_create_f90_integer", integer, MPI_COMBINER_F90_INTEGER, {9}, 4);
  }
  MPI_Datatype real = MPI_DATATYPE_NULL;
  if (CHECK_MPI(t, MPI_Type_create_f90_real(15, 307, &real))) {
    expect_kind(t, "MPI_Type_create_f90_real", real, MPI_COMBINER_F90_REAL, {15, 307}, 8);
  }
  MPI_Datatype complex = MPI_DATATYPE_NULL;
  if (CHECK_MPI(t, MPI_Type_create_f90_complex(6, 37, &complex))) {
    expect_kind(t, "MPI_Type_create_f90_complex", complex, MPI_COMBINER_F90_COMPLEX, {6, 37}, 8);
  }
}

}  // namespace

harness::Cases fortran_cases() {
  return {
      {.id = "datatype.fortran.kinds",
       .claim =
           "MPI_Type_create_f90_integer, MPI_Type_create_f90_real and MPI_Type_create_f90_complex "
           "give datatypes that are large enough, and decode to their arguments.",
       .source = "Additional Support for Fortran Numeric Intrinsic Types",
       .run = kinds}};
}

}  // namespace commtest::suites::datatype
