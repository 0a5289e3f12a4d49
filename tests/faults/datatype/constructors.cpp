// Misbehaviour of type constructors. Each builds the right type first, and keeps it for decoding.
#include <algorithm>

#include "tests/faults/datatype/shape.hpp"

using namespace fault;

namespace {

// Gives the user the data of `layout` within the given bounds, in place of `*made`.
void substitute(MPI_Datatype* made, MPI_Datatype layout, MPI_Aint lb, MPI_Aint extent) {
  MPI_Datatype right = *made;
  PMPI_Type_create_resized(layout, lb, extent, made);
  decoded_as[*made] = right;
}

void set_bounds(MPI_Datatype* made, MPI_Aint lb, MPI_Aint ub) {
  substitute(made, *made, lb, ub - lb);
}

// Frees `layout`.
void set_layout(MPI_Datatype* made, MPI_Datatype layout) {
  const Shape right(*made);
  substitute(made, layout, right.lb, right.extent);
  PMPI_Type_free(&layout);
}

void shrink_to_data(MPI_Datatype* made) {
  const Shape right(*made);
  if (right.size > 0) set_bounds(made, right.true_lb, right.true_ub());
}

bool strikes(std::string_view name, int code) { return code == MPI_SUCCESS && active(name); }

}  // namespace

int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype* made) {
  const int code = PMPI_Type_contiguous(count, old, made);
  if (code != MPI_SUCCESS || count < 2) return code;
  const Shape element(old);
  if (active("negative-extent-is-multiplied") && element.extent < 0) {
    set_bounds(made, element.lb, element.lb + count * element.extent);
  }
  if (active("overlapping-copies-are-spread") && element.size == element.true_extent &&
      element.extent > 0 && element.extent < element.size) {
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    PMPI_Type_create_hvector(count, 1, element.size, old, &spread);
    set_layout(made, spread);
  }
  return code;
}

int MPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype* made) {
  const int code = PMPI_Type_vector(count, length, stride, old, made);
  if (strikes("negative-stride-runs-forwards", code) && stride < 0 && count > 1) {
    std::vector<int> displs(count);
    for (int n = 0; n < count; ++n) displs[n] = (count - 1 - n) * stride;
    MPI_Datatype forwards = MPI_DATATYPE_NULL;
    PMPI_Type_create_indexed_block(count, length, displs.data(), old, &forwards);
    set_layout(made, forwards);
  }
  if (strikes("gapless-vector-decodes-contiguous", code) && stride == length) {
    PMPI_Type_contiguous(count * length, old, &decoded_as[*made]);
  }
  return code;
}

int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                            MPI_Datatype* made) {
  const int code = PMPI_Type_create_hvector(count, length, stride, old, made);
  if (!strikes("hvector-stride-is-rounded", code)) return code;
  if (const MPI_Aint extent = Shape(old).extent; extent > 0 && stride % extent != 0) {
    MPI_Datatype rounded = MPI_DATATYPE_NULL;
    PMPI_Type_vector(count, length, stride / extent, old, &rounded);
    set_layout(made, rounded);
  }
  return code;
}

int MPI_Type_create_hindexed(int count, const int lengths[], const MPI_Aint displs[],
                             MPI_Datatype old, MPI_Datatype* made) {
  const int code = PMPI_Type_create_hindexed(count, lengths, displs, old, made);
  if (!strikes("empty-block-widens-bounds", code)) return code;
  const Shape right(*made);
  MPI_Aint lb = right.lb, ub = right.lb + right.extent;
  for (int n = 0; n < count; ++n) {
    if (lengths[n] != 0) continue;
    lb = std::min(lb, displs[n]);
    ub = std::max(ub, displs[n]);
  }
  if (ub - lb != right.extent) set_bounds(made, lb, ub);
  return code;
}

int MPI_Type_create_hindexed_block(int count, int length, const MPI_Aint displs[], MPI_Datatype old,
                                   MPI_Datatype* made) {
  const int code = PMPI_Type_create_hindexed_block(count, length, displs, old, made);
  if (strikes("hindexed-block-is-sorted", code) && !std::is_sorted(displs, displs + count)) {
    std::vector<MPI_Aint> ascending(displs, displs + count);
    std::ranges::sort(ascending);
    MPI_Datatype sorted = MPI_DATATYPE_NULL;
    PMPI_Type_create_hindexed_block(count, length, ascending.data(), old, &sorted);
    set_layout(made, sorted);
  }
  return code;
}

int MPI_Type_create_struct(int count, const int lengths[], const MPI_Aint displs[],
                           const MPI_Datatype types[], MPI_Datatype* made) {
  const int code = PMPI_Type_create_struct(count, lengths, displs, types, made);
  const auto holds = [&](int combiner) {
    return std::any_of(types, types + count,
                       [&](MPI_Datatype type) { return Shape(type).combiner == combiner; });
  };
  if ((strikes("nested-struct-lacks-padding", code) && holds(MPI_COMBINER_STRUCT)) ||
      (strikes("struct-forgets-resizing", code) && holds(MPI_COMBINER_RESIZED))) {
    shrink_to_data(made);
  }
  return code;
}

int MPI_Type_create_subarray(int dims, const int sizes[], const int subsizes[], const int starts[],
                             int order, MPI_Datatype old, MPI_Datatype* made) {
  const int code = PMPI_Type_create_subarray(dims, sizes, subsizes, starts, order, old, made);
  if (strikes("subarray-of-derived-not-resized", code) && Shape(old).derived()) {
    shrink_to_data(made);
  }
  return code;
}

int MPI_Type_create_darray(int size, int rank, int dims, const int sizes[], const int distribs[],
                           const int args[], const int grid[], int order, MPI_Datatype old,
                           MPI_Datatype* made) {
  const int code =
      PMPI_Type_create_darray(size, rank, dims, sizes, distribs, args, grid, order, old, made);
  if (strikes("cyclic-darray-extent-short", code) && Shape(*made).size > 0 &&
      std::count(distribs, distribs + dims, MPI_DISTRIBUTE_CYCLIC) > 0) {
    set_bounds(made, 0, Shape(*made).true_ub());
  }
  return code;
}
