#pragma once

#include <mpi.h>

#include <string>
#include <vector>

#include "core/harness/context.hpp"
#include "core/mpi/owned.hpp"
#include "suites/kit/numbered.hpp"

// What the hand-written cases ask of a file. Each function judges the calls that it makes, and puts
// a wrong answer down to `call`.
namespace commtest::suites::io {

using harness::Context;
using kit::counting_from;
using Ints = std::vector<int>;

constexpr MPI_Offset kIntBytes = sizeof(int);

std::string mode_name(int mode);  // "RDWR|CREATE"

// Each returns whether it held.
bool expect_ints(Context& t, const char* call, const Ints& found, const Ints& expected,
                 const char* output = "buf");
bool expect_position(Context& t, const char* call, MPI_File file, MPI_Offset expected);
bool expect_shared_position(Context& t, const char* call, MPI_File file, MPI_Offset expected);
bool expect_size(Context& t, const char* call, MPI_File file, MPI_Offset expected);

// These three are collective. A failure to open ends the case.
mpi::File open_file(Context& t, MPI_Comm comm, const std::string& name, int mode,
                    MPI_Info info = MPI_INFO_NULL);
void close_file(Context& t, mpi::File& file);
// Shows `run` of every `stride` ints, from the int `first` on. Returns the filetype.
mpi::Datatype set_strided_view(Context& t, MPI_File file, int first, int run, int stride);

// A datatype's size and bounds, as text.
std::string layout_of(Context& t, MPI_Datatype type);

struct View {
  MPI_Offset displacement = -1;
  std::string etype;  // this and the next by layout_of()
  std::string filetype;
  std::string datarep;
};
View view_of(Context& t, MPI_File file);

}  // namespace commtest::suites::io
