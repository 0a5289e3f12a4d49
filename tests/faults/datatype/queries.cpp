// Misbehaviour of the calls that measure and decode a type.
#include <algorithm>

#include "tests/faults/datatype/shape.hpp"

using namespace fault;

namespace {

// Replaces a type of the commonest kinds by an equal one that was never committed.
void rebuild(MPI_Datatype* type) {
  const Shape shape(*type);
  const int kind = shape.combiner;
  if (kind != MPI_COMBINER_CONTIGUOUS && kind != MPI_COMBINER_VECTOR) return;
  int args[3] = {};
  MPI_Aint unused = 0;
  MPI_Datatype old = MPI_DATATYPE_NULL;
  PMPI_Type_get_contents(*type, shape.integers, 0, 1, args, &unused, &old);
  PMPI_Type_free(type);
  if (kind == MPI_COMBINER_CONTIGUOUS) PMPI_Type_contiguous(args[0], old, type);
  if (kind == MPI_COMBINER_VECTOR) PMPI_Type_vector(args[0], args[1], args[2], old, type);
  if (Shape(old).derived()) PMPI_Type_free(&old);
}

}  // namespace

int MPI_Type_get_envelope(MPI_Datatype type, int* integers, int* addresses, int* types,
                          int* combiner) {
  return PMPI_Type_get_envelope(for_decoding(type), integers, addresses, types, combiner);
}

int MPI_Type_get_contents(MPI_Datatype type, int max_integers, int max_addresses, int max_types,
                          int integers[], MPI_Aint addresses[], MPI_Datatype types[]) {
  type = for_decoding(type);
  if (active("contents-refuses-spare-room") && max_types > Shape(type).types) return MPI_ERR_TYPE;
  const int code = PMPI_Type_get_contents(type, max_integers, max_addresses, max_types, integers,
                                          addresses, types);
  if (active("decoded-types-are-uncommitted") && code == MPI_SUCCESS) {
    for (int n = 0; n < Shape(type).types; ++n) rebuild(&types[n]);
  }
  return code;
}

int MPI_Type_get_true_extent_x(MPI_Datatype type, MPI_Count* lb, MPI_Count* extent) {
  const int code = PMPI_Type_get_true_extent_x(type, lb, extent);
  if (active("true-lb-x-is-never-negative")) *lb = std::max<MPI_Count>(*lb, 0);
  return code;
}

int MPI_Get_elements(const MPI_Status* status, MPI_Datatype type, int* count) {
  const bool whole =
      active("subarray-elements-count-copies") && Shape(type).combiner == MPI_COMBINER_SUBARRAY;
  return (whole ? PMPI_Get_count : PMPI_Get_elements)(status, type, count);
}

int MPI_Type_get_extent(MPI_Datatype type, MPI_Aint* lb, MPI_Aint* extent) {
  const int code = PMPI_Type_get_extent(type, lb, extent);
  if (active("dup-loses-lower-bound") && Shape(type).combiner == MPI_COMBINER_DUP) {
    *lb = Shape(type).true_lb;
  }
  return code;
}
