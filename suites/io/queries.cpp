#include "suites/io/queries.hpp"

#include <algorithm>
#include <array>

#include "core/mpi/checks.hpp"

namespace commtest::suites::io {
namespace {

// A derived type that MPI_File_get_view gives is a new one, and the caller's to free.
std::string layout_of_returned(Context& t, MPI_Datatype type) {
  if (type == MPI_DATATYPE_NULL) return "MPI_DATATYPE_NULL";
  std::string layout = layout_of(t, type);
  int ignored = 0;
  int combiner = MPI_COMBINER_NAMED;
  SETUP_MPI(t, MPI_Type_get_envelope(type, &ignored, &ignored, &ignored, &combiner));
  if (combiner != MPI_COMBINER_NAMED) CHECK_SYNC_MPI(t, MPI_Type_free(&type));
  return layout;
}

}  // namespace

std::string mode_name(int mode) {
  std::string name;
  for (const auto& [bit, word] : std::initializer_list<std::pair<int, const char*>>{
           {MPI_MODE_RDONLY, "RDONLY"},
           {MPI_MODE_WRONLY, "WRONLY"},
           {MPI_MODE_RDWR, "RDWR"},
           {MPI_MODE_CREATE, "CREATE"},
           {MPI_MODE_EXCL, "EXCL"},
           {MPI_MODE_APPEND, "APPEND"},
           {MPI_MODE_UNIQUE_OPEN, "UNIQUE_OPEN"},
           {MPI_MODE_SEQUENTIAL, "SEQUENTIAL"},
           {MPI_MODE_DELETE_ON_CLOSE, "DELETE_ON_CLOSE"}}) {
    if ((mode & bit) != 0) name += (name.empty() ? "" : "|") + std::string(word);
  }
  return name;
}

bool expect_ints(Context& t, const char* call, const Ints& found, const Ints& expected,
                 const char* output) {
  if (found == expected) return t.passed();
  const auto [wrong, right] = std::ranges::mismatch(found, expected);
  return t.fail(call, harness::shown_by(ProblemKind::wrong_value,
                                        fmt::format("leaves wrong data in the {}", output),
                                        fmt::format("int {}", wrong - found.begin()),
                                        right == expected.end() ? "none" : std::to_string(*right),
                                        wrong == found.end() ? "none" : std::to_string(*wrong))
                          .about(output));
}

bool expect_position(Context& t, const char* call, MPI_File file, MPI_Offset expected) {
  MPI_Offset position = -1;
  return CHECK_MPI(t, MPI_File_get_position(file, &position)) &&
         t.equal(fmt::format("the position after {}", call), position, expected, "position");
}

bool expect_shared_position(Context& t, const char* call, MPI_File file, MPI_Offset expected) {
  MPI_Offset position = -1;
  return CHECK_MPI(t, MPI_File_get_position_shared(file, &position)) &&
         t.equal(fmt::format("the shared position after {}", call), position, expected,
                 "shared position");
}

bool expect_size(Context& t, const char* call, MPI_File file, MPI_Offset expected) {
  MPI_Offset size = -1;
  return CHECK_MPI(t, MPI_File_get_size(file, &size)) &&
         t.equal(fmt::format("the size after {}", call), size, expected, "size");
}

mpi::File open_file(Context& t, MPI_Comm comm, const std::string& name, int mode, MPI_Info info) {
  MPI_File file = MPI_FILE_NULL;
  if (!CHECK_MPI(t, MPI_File_open(comm, name.c_str(), mode, info, &file)) ||
      !t.check(file != MPI_FILE_NULL, "MPI_File_open",
               {ProblemKind::wrong_handle, "gives MPI_FILE_NULL"}))
    throw harness::LeaveCase();
  return mpi::File(file);
}

void close_file(Context& t, mpi::File& file) {
  if (CHECK_MPI(t, MPI_File_close(file.address()))) {
    t.check(file.is_null(), "the handle after MPI_File_close",
            {ProblemKind::wrong_handle, "it is not MPI_FILE_NULL"});
  }
  file.release();
}

mpi::Datatype set_strided_view(Context& t, MPI_File file, int first, int run, int stride) {
  mpi::Datatype block;
  mpi::Datatype filetype;
  SETUP_MPI(t, MPI_Type_contiguous(run, MPI_INT, block.address()));
  SETUP_MPI(t, MPI_Type_create_resized(block, 0, stride * kIntBytes, filetype.address()));
  SETUP_MPI(t, MPI_Type_commit(filetype.address()));
  CHECK_MPI(t,
            MPI_File_set_view(file, first * kIntBytes, MPI_INT, filetype, "native", MPI_INFO_NULL));
  return filetype;
}

std::string layout_of(Context& t, MPI_Datatype type) {
  int size = 0;
  std::array<MPI_Aint, 4> bounds{};
  SETUP_MPI(t, MPI_Type_size(type, &size));
  SETUP_MPI(t, MPI_Type_get_extent(type, bounds.data(), &bounds[1]));
  SETUP_MPI(t, MPI_Type_get_true_extent(type, &bounds[2], &bounds[3]));
  return fmt::format("{} bytes in {}+{}, truly {}+{}", size, bounds[0], bounds[1], bounds[2],
                     bounds[3]);
}

View view_of(Context& t, MPI_File file) {
  View view;
  MPI_Datatype etype = MPI_DATATYPE_NULL;
  MPI_Datatype filetype = MPI_DATATYPE_NULL;
  std::array<char, MPI_MAX_DATAREP_STRING + 1> datarep{};
  if (!CHECK_MPI(t, MPI_File_get_view(file, &view.displacement, &etype, &filetype, datarep.data())))
    return view;
  return {view.displacement, layout_of_returned(t, etype), layout_of_returned(t, filetype),
          datarep.data()};
}

}  // namespace commtest::suites::io
