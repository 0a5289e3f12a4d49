// What a file says of itself: its size, view, hints and handle.

#include <array>
#include <optional>

#include "core/mpi/fortran_handles.hpp"
#include "core/mpi/optional.hpp"
#include "suites/io/folder.hpp"
#include "suites/io/placement.hpp"
#include "suites/io/plain_file.hpp"
#include "suites/io/topics.hpp"

namespace commtest::suites::io {
namespace {

COMMTEST_OPTIONAL(MPI_File_fromint, MPI_File(int));
COMMTEST_OPTIONAL(MPI_File_toint, int(MPI_File));

struct Resizing {
  bool preallocates;
  int old_ints;
  MPI_Offset size;
  bool has_view = false;  // and pointers that are not zero
  int mode = MPI_MODE_RDWR;

  const char* call() const { return preallocates ? "MPI_File_preallocate" : "MPI_File_set_size"; }
};

// Sizes are in bytes, whatever the view, and the pointers stay. What a file gains is undefined.
void resize(Context& t, Folder& folder, const Resizing& row, bool has_shared_pointer) {
  const std::string name = folder.new_file(counting_from(1, row.old_ints));
  mpi::File file = folder.open(name, row.mode);
  const MPI_Offset position = row.has_view ? 50 : 0;
  if (row.has_view) set_strided_view(t, file, 3, 2, 5);
  CHECK_MPI(t, MPI_File_seek(file, position, MPI_SEEK_SET));
  if (has_shared_pointer) CHECK_MPI(t, MPI_File_seek_shared(file, position, MPI_SEEK_SET));
  if (row.preallocates) CHECK_MPI(t, MPI_File_preallocate(file, row.size));
  if (!row.preallocates) CHECK_MPI(t, MPI_File_set_size(file, row.size));
  const MPI_Offset expected = std::max(row.size, row.preallocates ? row.old_ints * kIntBytes : 0);
  expect_size(t, row.call(), file, expected);
  expect_position(t, row.call(), file, position);
  if (has_shared_pointer) expect_shared_position(t, row.call(), file, position);
  close_file(t, file);
  folder.barrier();
  if (folder.rank() != 0) return;
  t.equal(fmt::format("the size of the file after {}", row.call()), plain::size(name), expected,
          "file size");
  Ints kept(std::min<MPI_Offset>(row.old_ints, expected / kIntBytes));
  plain::read(name, std::as_writable_bytes(std::span(kept)));
  expect_ints(t, row.call(), kept, counting_from(1, static_cast<int>(kept.size())), "file");
}

void sizes(Context& t, Folder& folder) {
  const bool has_shared_pointer = folder.has_shared_pointer();
  for (const bool preallocates : {false, true}) {
    for (const Resizing& row :
         {Resizing{preallocates, 0, 70'001}, Resizing{preallocates, 300, 0},
          Resizing{preallocates, 300, 401, true}, Resizing{preallocates, 300, 1200, true},
          Resizing{preallocates, 300, 1201}, Resizing{preallocates, 300, 70'001, true},
          Resizing{preallocates, 300, 5000, false, MPI_MODE_WRONLY}}) {
      folder.trial({row.call(),
                    {{"size", row.size},
                     {"old size", row.old_ints * kIntBytes},
                     {"view", row.has_view ? "gaps" : "dense"},
                     {"amode", mode_name(row.mode)}}},
                   [&] { resize(t, folder, row, has_shared_pointer); });
    }
  }
}

// The size is "one plus the displacement of the highest byte written" since it was last set.
void size_after_writes(Context& t, Folder& folder) {
  const mpi::File file = folder.open_ints(folder.new_file(counting_from(0, 100)));
  const auto write_and_expect = [&](MPI_Offset offset, int count, MPI_Offset ints) {
    if (folder.is_last()) {
      CHECK_MPI(t, MPI_File_write_at(file, offset, &count, count, MPI_INT, MPI_STATUS_IGNORE));
      expect_size(t, "MPI_File_write_at", file, ints * kIntBytes);
    }
    folder.settle(file);
    expect_size(t, "MPI_File_sync", file, ints * kIntBytes);
    folder.settle(file);
  };
  write_and_expect(150, 1, 151);
  CHECK_MPI(t, MPI_File_set_size(file, 20 * kIntBytes));
  folder.settle(file);
  write_and_expect(5, 1, 20);
  write_and_expect(90, 0, 20);
  write_and_expect(30, 1, 31);
}

void far_size(Context& t, Folder& folder) {
  folder.need_sparse_files();
  resize(t, folder, {false, 300, kFarBytes + 3}, false);
  const std::string name = folder.new_name();
  const std::byte last{1};
  folder.prepare([&] { return plain::create(name, {&last, 1}, kFarBytes); });
  const mpi::File file = folder.open(name, MPI_MODE_RDONLY | MPI_MODE_APPEND);
  expect_position(t, "MPI_File_open", file, kFarBytes + 1);
  CHECK_MPI(t, MPI_File_seek(file, -2, MPI_SEEK_END));
  expect_position(t, "MPI_File_seek", file, kFarBytes - 1);
}

void views_read_back(Context& t, Folder& folder) {
  const mpi::File file = folder.open(folder.new_file(counting_from(0, 200)), MPI_MODE_RDONLY);
  const auto expect_view = [&](const View& expected) {
    // Twice, since the first answer's datatypes have been freed.
    for (int time = 0; time < 2; ++time) {
      const View view = view_of(t, file);
      t.equal("the disp of MPI_File_get_view", view.displacement, expected.displacement, "disp");
      t.equal("the etype of MPI_File_get_view", view.etype, expected.etype, "etype");
      t.equal("the filetype of MPI_File_get_view", view.filetype, expected.filetype, "filetype");
      t.equal("the datarep of MPI_File_get_view", view.datarep, expected.datarep, "datarep");
    }
  };
  const auto expect_data = [&](const Ints& expected) {
    Ints found(expected.size(), -1);
    CHECK_MPI(t, MPI_File_read(file, found.data(), static_cast<int>(found.size()), MPI_INT,
                               MPI_STATUS_IGNORE));
    expect_ints(t, "MPI_File_set_view", found, expected);
  };
  const std::string of_byte = layout_of(t, MPI_BYTE);
  const std::string of_int = layout_of(t, MPI_INT);
  expect_view({0, of_byte, of_byte, "native"});
  for (const int run : {2, 1}) {
    const int first = folder.rank() % 8 + run;
    const std::string filetype = layout_of(t, set_strided_view(t, file, first, run, 5));
    expect_view({first * kIntBytes, of_int, filetype, "native"});
    expect_data(run == 2 ? Ints{first, first + 1, first + 5} : Ints{first, first + 5, first + 10});
  }
  CHECK_MPI(t, MPI_File_set_view(file, kFarBytes, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL));
  expect_view({kFarBytes, of_int, of_int, "external32"});
  CHECK_MPI(t, MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL));
  expect_view({0, of_byte, of_byte, "native"});
  expect_data({0, 1, 2});
}

// A rank that owns nothing of an array has a filetype without data.
void empty_view(Context& t, Folder& folder) {
  const std::string name = folder.new_file({});
  mpi::File file = folder.open(name, MPI_MODE_RDWR);
  const int count = folder.is_last() ? 4 : 0;
  mpi::Datatype filetype;
  SETUP_MPI(t, MPI_Type_vector(count, 1, 1, MPI_INT, filetype.address()));
  SETUP_MPI(t, MPI_Type_commit(filetype.address()));
  CHECK_MPI(t, MPI_File_set_view(file, 0, MPI_INT, filetype, "native", MPI_INFO_NULL));
  const Ints data = counting_from(1, count);
  Ints found(count, -1);
  CHECK_MPI(t, MPI_File_write_all(file, data.data(), count, MPI_INT, MPI_STATUS_IGNORE));
  CHECK_MPI(t, MPI_File_read_at_all(file, 0, found.data(), count, MPI_INT, MPI_STATUS_IGNORE));
  expect_ints(t, "MPI_File_read_at_all", found, data);
  close_file(t, file);
  folder.expect_file("MPI_File_write_all", name, counting_from(1, 4));
}

std::optional<std::string> hint_in(Context& t, MPI_Info info, const char* key) {
  std::array<char, MPI_MAX_INFO_VAL + 1> value{};
  int is_set = 0;
  SETUP_MPI(t, MPI_Info_get(info, key, MPI_MAX_INFO_VAL, value.data(), &is_set));
  return is_set == 0 ? std::nullopt : std::optional<std::string>(value.data());
}

// It spoils the object that it gets, which is the caller's own.
std::string hint_of(Context& t, MPI_File file, const char* key) {
  mpi::Info info;
  if (!CHECK_MPI(t, MPI_File_get_info(file, info.address())) ||
      !t.check(!info.is_null(), "MPI_File_get_info",
               {ProblemKind::wrong_handle, "gives MPI_INFO_NULL"}))
    return "";
  std::string value = hint_in(t, info, key).value_or("");
  SETUP_MPI(t, MPI_Info_set(info, key, "777"));
  return value;
}

void hints(Context& t, Folder& folder) {
  constexpr const char* kKey = "cb_buffer_size";
  const std::string name = folder.new_file(counting_from(0, 4));
  const std::string by_default = hint_of(t, folder.open(name, MPI_MODE_RDONLY), kKey);
  // Each call gets an object that is changed and freed straight after it.
  const auto giving = [&](const char* key, const char* value,
                          const std::function<void(MPI_Info)>& call) {
    mpi::Info info;
    SETUP_MPI(t, MPI_Info_create(info.address()));
    SETUP_MPI(t, MPI_Info_set(info, key, value));
    call(info);
    t.check(hint_in(t, info, key) == value, "the info that was given",
            {ProblemKind::stray_write, "is changed"});
    SETUP_MPI(t, MPI_Info_set(info, kKey, "555"));
  };
  mpi::File file;
  std::string current = by_default;
  const auto expect_hint = [&](const char* call, const std::string& given) {
    const std::string value = hint_of(t, file, kKey);
    t.check(value == current || value == given, call,
            harness::shown_by(ProblemKind::wrong_value,
                              "leaves a hint with neither its old value nor one that was given",
                              kKey, harness::show(given), harness::show(value))
                .about("info", value.empty() ? "dropped" : ""));
    current = value;
  };
  giving(kKey, "65536", [&](MPI_Info info) { file = folder.open(name, MPI_MODE_RDONLY, info); });
  expect_hint("MPI_File_open", "65536");
  expect_hint("MPI_File_get_info", current);
  giving("commtest_unknown", "1",
         [&](MPI_Info info) { CHECK_MPI(t, MPI_File_set_info(file, info)); });
  expect_hint("MPI_File_set_info", current);
  giving(kKey, "131072", [&](MPI_Info info) { CHECK_MPI(t, MPI_File_set_info(file, info)); });
  expect_hint("MPI_File_set_info", "131072");
  giving(kKey, "32768", [&](MPI_Info info) {
    CHECK_MPI(t, MPI_File_set_view(file, kIntBytes, MPI_INT, MPI_INT, "native", info));
  });
  expect_hint("MPI_File_set_view", "32768");
  Ints found(3, -1);
  CHECK_MPI(t, MPI_File_read_all(file, found.data(), 3, MPI_INT, MPI_STATUS_IGNORE));
  expect_ints(t, "MPI_File_read_all", found, {1, 2, 3});
  t.equal("a hint of another opening, by MPI_File_get_info",
          hint_of(t, folder.open(name, MPI_MODE_RDONLY), kKey), by_default, "info");
}

void convert_handles(Context& t, Folder& folder, const char* call,
                     MPI_File (*round_trip)(MPI_File)) {
  const mpi::File first = folder.open_ints(folder.new_file({}));
  const mpi::File second = folder.open_ints(folder.new_file({}));
  t.entering(call);
  for (MPI_File file : {first.get(), second.get(), MPI_FILE_NULL}) {
    t.check(round_trip(file) == file, call,
            {ProblemKind::wrong_handle, "does not give the handle back"});
  }
}

void fortran_handles(Context& t, Folder& folder) {
  require_fortran_handles(t);
  convert_handles(t, folder, "MPI_File_f2c",
                  [](MPI_File file) { return MPI_File_f2c(MPI_File_c2f(file)); });
}

void integer_handles(Context& t, Folder& folder) {
  convert_handles(t, folder, "MPI_File_fromint",
                  [](MPI_File file) { return MPI_File_fromint(MPI_File_toint(file)); });
}

}  // namespace

harness::Cases property_cases() {
  return {
      {.id = "io.size.resize",
       .claim = "MPI_File_set_size cuts or extends a file, MPI_File_preallocate only extends it, "
                "and both keep its data.",
       .source = "Resizing a File",
       .run = in_folder(sizes)},
      {.id = "io.size.after_writes",
       .claim = "A file reaches to the highest byte that was written since its size was set.",
       .source = "File Size",
       .run = in_folder(size_after_writes)},
      {.id = "io.size.far",
       .claim = "A size past 4 GiB can be set, read and sought from.",
       .source = "Resizing a File",
       .run = in_folder(far_size)},
      {.id = "io.view.read_back",
       .claim = "Each view replaces the last, and MPI_File_get_view gives it back.",
       .source = "File Views",
       .run = in_folder(views_read_back)},
      {.id = "io.view.empty",
       .claim = "Ranks whose filetype has no data can take part in collective calls.",
       .source = "File Views",
       .needs = {.ranks = 2},
       .run = in_folder(empty_view)},
      {.id = "io.info.hints",
       .claim = "A file's hint changes only to a value that was given for it, and its info objects "
                "are copies.",
       .source = "File Info",
       .run = in_folder(hints)},
      {.id = "io.handle.fortran",
       .claim = "A file's handle survives the conversion to Fortran and back.",
       .source = "Transfer of Handles",
       .run = in_folder(fortran_handles)},
      {.id = "io.handle.integer",
       .claim = "A file's handle survives the conversion to an integer and back.",
       .source = "Handle Serialization",
       .needs = {.symbols = {"MPI_File_toint", "MPI_File_fromint"}},
       .run = in_folder(integer_handles)},
  };
}

}  // namespace commtest::suites::io
