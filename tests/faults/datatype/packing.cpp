// Misbehaviour of packing, native and external32.
#include <algorithm>

#include "tests/faults/datatype/shape.hpp"

using namespace fault;

namespace {

bool parts_swap(MPI_Datatype type) {
  return active("external-complex-parts-swap") &&
         (type == MPI_C_FLOAT_COMPLEX || type == MPI_C_DOUBLE_COMPLEX);
}

void swap_parts(char* at, int count, MPI_Datatype type) {
  const int size = Shape(type).size;
  for (int n = 0; n < count; ++n, at += size) std::rotate(at, at + size / 2, at + size);
}

}  // namespace

int MPI_Pack_size(int count, MPI_Datatype type, MPI_Comm comm, int* size) {
  const int code = PMPI_Pack_size(count, type, comm, size);
  if (code != MPI_SUCCESS || *size < 0 || *size > (1 << 29)) return code;
  if (active("struct-pack-size-rounds-down") && Shape(type).combiner == MPI_COMBINER_STRUCT) {
    *size -= *size % 4;
  }
  if (active("pack-size-is-generous")) *size += *size / 2;
  if (active("pack-size-counts-a-header")) *size += 24;
  return code;
}

int MPI_Unpack(const void* in, int size, int* position, void* out, int count, MPI_Datatype type,
               MPI_Comm comm) {
  if (active("later-unpack-writes-gap") && *position > 0 && count > 0) {
    // The unpack repairs each of these bytes that is data, and leaves those in a gap.
    const Shape shape(type);
    if (out != MPI_BOTTOM && shape.size > 0 && shape.size < shape.true_extent) {
      for (int n = 0; n <= shape.size; ++n) static_cast<char*>(out)[shape.true_lb + n] ^= 1;
    }
  }
  return PMPI_Unpack(in, size, position, out, count, type, comm);
}

int MPI_Pack_external(const char rep[], const void* in, int count, MPI_Datatype type, void* out,
                      MPI_Aint size, MPI_Aint* position) {
  const MPI_Aint start = *position;
  const int code = PMPI_Pack_external(rep, in, count, type, out, size, position);
  if (code == MPI_SUCCESS && parts_swap(type)) {
    swap_parts(static_cast<char*>(out) + start, count, type);
  }
  return code;
}

int MPI_Unpack_external(const char rep[], const void* in, MPI_Aint size, MPI_Aint* position,
                        void* out, int count, MPI_Datatype type) {
  const int code = PMPI_Unpack_external(rep, in, size, position, out, count, type);
  if (code != MPI_SUCCESS) return code;
  if (parts_swap(type)) swap_parts(static_cast<char*>(out), count, type);
  if (active("external-unpack-garbles-resized") && count > 1) {
    const Shape shape(type);
    if (shape.combiner == MPI_COMBINER_RESIZED && shape.size > 0) {
      static_cast<char*>(out)[(count - 1) * shape.extent + shape.true_lb] ^= 1;
    }
  }
  return code;
}
