// Data representations other than the native one.

#include <array>
#include <complex>
#include <cstring>

#include "core/mpi/optional.hpp"
#include "suites/io/folder.hpp"
#include "suites/io/plain_file.hpp"
#include "suites/io/topics.hpp"
#include "suites/kit/options.hpp"

namespace commtest::suites::io {
namespace {

using LargeConversion = int(void*, MPI_Datatype, MPI_Count, void*, MPI_Offset, void*);
COMMTEST_OPTIONAL(MPI_File_get_type_extent_c, int(MPI_File, MPI_Datatype, MPI_Count*));
COMMTEST_OPTIONAL(MPI_Register_datarep_c, int(const char*, LargeConversion*, LargeConversion*,
                                              MPI_Datarep_extent_function*, void*));

// Two numbers in memory, and in external32 by the standard's table and IEEE 754.
struct Sample {
  const char* name;
  MPI_Datatype type;
  std::string native;
  std::string external;  // in hexadecimal

  MPI_Offset external_bytes() const { return std::ssize(external) / 4; }  // of one
};

template <class Number>
std::string bytes_of_two(Number first, Number second) {
  const std::array<Number, 2> both = {first, second};
  return {reinterpret_cast<const char*>(both.data()), sizeof both};
}

std::vector<Sample> samples() {
  return {{"MPI_CHAR", MPI_CHAR, "ab", "6162"},
          {"MPI_SHORT", MPI_SHORT, bytes_of_two<short>(0x0102, -2), "0102fffe"},
          {"MPI_INT", MPI_INT, bytes_of_two(0x01020304, -2), "01020304fffffffe"},
          {"MPI_LONG", MPI_LONG, bytes_of_two(0x01020304L, -2L), "01020304fffffffe"},
          {"MPI_INT64_T", MPI_INT64_T, bytes_of_two<std::int64_t>(0x0102030405060708, -2),
           "0102030405060708fffffffffffffffe"},
          {"MPI_FLOAT", MPI_FLOAT, bytes_of_two(-2.5F, 0.1F), "c02000003dcccccd"},
          {"MPI_DOUBLE", MPI_DOUBLE, bytes_of_two(-2.5, 0.1), "c0040000000000003fb999999999999a"},
          {"MPI_C_FLOAT_COMPLEX", MPI_C_FLOAT_COMPLEX,
           bytes_of_two<std::complex<float>>({-2.5F, 0.1F}, {1, 2}),
           "c02000003dcccccd3f80000040000000"}};
}

std::string in_hexadecimal(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

std::string hexadecimal_of_file(const std::string& name) {
  std::string bytes(256, '\0');
  bytes.resize(plain::read(name, std::as_writable_bytes(std::span(bytes))));
  return in_hexadecimal(bytes);
}

void expect_hexadecimal(Context& t, const char* call, const char* output,
                        const std::string& observed, const std::string& expected) {
  t.check(
      observed == expected, call,
      harness::shown_by(ProblemKind::wrong_value, fmt::format("gives the {} wrong bytes", output),
                        output, expected, observed)
          .about(output));
}

bool set_representation(Context& t, MPI_File file, MPI_Datatype type, const char* datarep) {
  return CHECK_MPI(t, MPI_File_set_view(file, 0, type, type, datarep, MPI_INFO_NULL));
}

// The second number comes first, so its place shows the size of an etype in the file.
void write_sample(Context& t, Folder& folder, const Sample& sample) {
  const std::string name = folder.new_file({});
  mpi::File file = folder.open(name, MPI_MODE_WRONLY);
  if (set_representation(t, file, sample.type, "external32") && folder.is_last()) {
    const std::size_t each = sample.native.size() / 2;
    for (const int i : {1, 0}) {
      CHECK_MPI(t, MPI_File_write_at(file, i, &sample.native[i * each], 1, sample.type,
                                     MPI_STATUS_IGNORE));
    }
  }
  close_file(t, file);
  if (folder.is_last())
    expect_hexadecimal(t, "MPI_File_write_at", "file", hexadecimal_of_file(name), sample.external);
}

void read_sample(Context& t, Folder& folder, const Sample& sample) {
  std::vector<std::byte> bytes;
  for (std::size_t at = 0; at < sample.external.size(); at += 2)
    bytes.push_back(std::byte(std::stoi(sample.external.substr(at, 2), nullptr, 16)));
  const std::string name = folder.new_name();
  folder.prepare([&] { return plain::create(name, bytes); });
  const mpi::File file = folder.open(name, MPI_MODE_RDONLY);
  std::string found(sample.native.size(), 'x');
  if (set_representation(t, file, sample.type, "external32") &&
      CHECK_MPI(t, MPI_File_read(file, found.data(), 2, sample.type, MPI_STATUS_IGNORE))) {
    expect_hexadecimal(t, "MPI_File_read", "buf", in_hexadecimal(found),
                       in_hexadecimal(sample.native));
  }
}

void external_types(Context& t, Folder& folder) {
  for (const Sample& sample : samples()) {
    folder.trial({"MPI_File_write_at", {{"datatype", sample.name}}},
                 [&] { write_sample(t, folder, sample); });
    folder.trial({"MPI_File_read", {{"datatype", sample.name}}},
                 [&] { read_sample(t, folder, sample); });
  }
}

void expect_extent(Context& t, MPI_File file, MPI_Datatype type, bool is_large, MPI_Count right) {
  MPI_Aint extent = -1;
  MPI_Count large = -1;
  if (is_large && CHECK_MPI(t, MPI_File_get_type_extent_c(file, type, &large)))
    t.equal("MPI_File_get_type_extent_c", large, right, "extent");
  if (!is_large && CHECK_MPI(t, MPI_File_get_type_extent(file, type, &extent)))
    t.equal("MPI_File_get_type_extent", extent, right, "extent");
}

// A vector is portable, so its stride scales with the representation.
void type_extents(Context& t, Folder& folder, bool is_large) {
  const mpi::File file = folder.open(folder.new_file({}), MPI_MODE_RDONLY);
  for (const std::string datarep : {"native", "external32"}) {
    if (!set_representation(t, file, MPI_BYTE, datarep.c_str())) continue;
    for (const Sample& sample : samples()) {
      const MPI_Count each =
          datarep == "native" ? std::ssize(sample.native) / 2 : sample.external_bytes();
      folder.trial({is_large ? "MPI_File_get_type_extent_c" : "MPI_File_get_type_extent",
                    {{"datarep", datarep}, {"datatype", sample.name}}},
                   [&] {
                     mpi::Datatype vector;
                     SETUP_MPI(t, MPI_Type_vector(3, 2, 5, sample.type, vector.address()));
                     SETUP_MPI(t, MPI_Type_commit(vector.address()));
                     expect_extent(t, file, sample.type, is_large, each);
                     expect_extent(t, file, vector, is_large, 12 * each);
                   });
    }
  }
}

// Its bytes are the library's own affair, so only the library can read them.
void internal(Context& t, Folder& folder) {
  const std::string name = folder.new_file({});
  for (const int mode : {MPI_MODE_WRONLY, MPI_MODE_RDONLY}) {
    const mpi::File file = folder.open(name, mode);
    const int error =
        TRY_MPI(t, MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "internal", MPI_INFO_NULL));
    if (folder.holds_everywhere(error == MPI_ERR_UNSUPPORTED_DATAREP))
      t.unsupported("the library has no internal representation");
    if (!mpi::check_class(t, "MPI_File_set_view", error, MPI_SUCCESS)) return;
    const int part = mode == MPI_MODE_WRONLY ? folder.rank() : folder.size() - 1 - folder.rank();
    const Ints data = counting_from(1000 + 5 * part, 5);
    Ints found(5, -1);
    if (mode == MPI_MODE_WRONLY) {
      CHECK_MPI(t, MPI_File_write_at(file, 5 * part, data.data(), 5, MPI_INT, MPI_STATUS_IGNORE));
      folder.settle(file);
    } else if (CHECK_MPI(t, MPI_File_read_at(file, 5 * part, found.data(), 5, MPI_INT,
                                             MPI_STATUS_IGNORE))) {
      expect_ints(t, "MPI_File_read_at", found, data);
    }
  }
}

// A user's representation of ints: each is a 64-bit number, plus the one that the state points to.
int extent_of_wide_int(MPI_Datatype /*type*/, MPI_Aint* extent, void* /*state*/) {
  *extent = sizeof(std::int64_t);
  return MPI_SUCCESS;
}

template <class Count, bool writes>
int convert_wide_ints(void* user, MPI_Datatype /*type*/, Count count, void* file,
                      MPI_Offset position, void* state) {
  for (Count i = 0; i < count; ++i) {
    int& narrow = static_cast<int*>(user)[position + i];
    std::int64_t wide = narrow + *static_cast<const int*>(state);
    std::byte* const place = static_cast<std::byte*>(file) + i * sizeof wide;
    std::memcpy(writes ? static_cast<void*>(place) : &wide,
                writes ? static_cast<void*>(&wide) : place, sizeof wide);
    if (!writes) narrow = static_cast<int>(wide - *static_cast<const int*>(state));
  }
  return MPI_SUCCESS;
}

int added_in_file = 1000;

// Returns the error class. A name can never be given up, so each use needs a new one.
int register_wide_ints(Context& t, const std::string& name, bool is_large, bool converts) {
  if (is_large) {
    return TRY_MPI(t, MPI_Register_datarep_c(
                          name.c_str(), converts ? convert_wide_ints<MPI_Count, false> : nullptr,
                          converts ? convert_wide_ints<MPI_Count, true> : nullptr,
                          extent_of_wide_int, &added_in_file));
  }
  return TRY_MPI(
      t, MPI_Register_datarep(name.c_str(), converts ? convert_wide_ints<int, false> : nullptr,
                              converts ? convert_wide_ints<int, true> : nullptr, extent_of_wide_int,
                              &added_in_file));
}

const char* registering_call(bool is_large) {
  return is_large ? "MPI_Register_datarep_c" : "MPI_Register_datarep";
}

bool says_unsupported(int error) {
  return error == MPI_ERR_UNSUPPORTED_OPERATION || error == MPI_ERR_UNSUPPORTED_DATAREP;
}

void register_twice(Context& t, bool is_large) {
  const std::string name = "commtest-" + kit::unique_name();
  const int error = register_wide_ints(t, name, is_large, false);
  if (says_unsupported(error)) t.unsupported("the library registers no data representations");
  if (!mpi::check_class(t, registering_call(is_large), error, MPI_SUCCESS)) return;
  mpi::check_class(t, registering_call(is_large), register_wide_ints(t, name, is_large, false),
                   MPI_ERR_DUP_DATAREP);
}

void user_conversions(Context& t, Folder& folder, bool is_large) {
  const std::string datarep = folder.new_name();
  if (const int error = register_wide_ints(t, datarep, is_large, true); error != MPI_SUCCESS) {
    t.unsupported(fmt::format("{} refuses conversion functions with {}", registering_call(is_large),
                              mpi::class_name(error)));
  }
  const std::string name = folder.new_file({});
  mpi::File file = folder.open(name, MPI_MODE_RDWR);
  if (!set_representation(t, file, MPI_INT, datarep.c_str())) return;
  expect_extent(t, file, MPI_INT, false, sizeof(std::int64_t));
  const int first = 3 * folder.rank();
  const Ints mine = counting_from(first, 3);
  Ints found(3, -1);
  CHECK_MPI(t, MPI_File_write_at(file, first, mine.data(), 3, MPI_INT, MPI_STATUS_IGNORE));
  CHECK_MPI(t, MPI_File_read_at(file, first, found.data(), 3, MPI_INT, MPI_STATUS_IGNORE));
  expect_ints(t, "MPI_File_read_at", found, mine);
  close_file(t, file);
  Ints in_file(6 * folder.size());
  for (int i = 0; i < 3 * folder.size(); ++i) {
    const std::int64_t wide = i + added_in_file;
    std::memcpy(&in_file[2 * i], &wide, sizeof wide);
  }
  folder.expect_file("MPI_File_write_at", name, in_file);
}

}  // namespace

harness::Cases representation_cases() {
  constexpr const char* kUserDefined = "User-Defined Data Representations";
  harness::Cases cases = {
      {.id = "io.datarep.external32",
       .claim = "In external32, numbers have the sizes and the bytes that the standard gives them.",
       .source = "External Data Representation: external32",
       .run = in_folder(external_types)},
      {.id = "io.datarep.internal",
       .claim = "What is written in the internal representation can be read in it.",
       .source = "File Interoperability",
       .run = in_folder(internal)},
  };
  for (const bool is_large : {false, true}) {
    const std::string suffix = is_large ? "_c" : "";
    const auto needing = [&](const char* function) {
      return is_large ? harness::Needs{.symbols = {function + suffix}} : harness::Needs{};
    };
    append(cases, {{.id = "io.datarep.extent" + suffix,
                    .claim = "MPI_File_get_type_extent" + suffix +
                             " gives a datatype's extent in the file's representation.",
                    .source = "Datatypes for File Interoperability",
                    .needs = needing("MPI_File_get_type_extent"),
                    .run = in_folder([is_large](Context& t, Folder& folder) {
                      type_extents(t, folder, is_large);
                    })},
                   {.id = "io.datarep.register" + suffix,
                    .claim = "MPI_Register_datarep" + suffix +
                             " takes a name once, and then raises MPI_ERR_DUP_DATAREP.",
                    .source = kUserDefined,
                    .needs = needing("MPI_Register_datarep"),
                    .run = [is_large](Context& t) { register_twice(t, is_large); }},
                   {.id = "io.datarep.conversions" + suffix,
                    .claim = "The functions given to MPI_Register_datarep" + suffix +
                             " size and convert the data of a file.",
                    .source = kUserDefined,
                    .needs = needing("MPI_Register_datarep"),
                    .run = in_folder([is_large](Context& t, Folder& folder) {
                      user_conversions(t, folder, is_large);
                    })}});
  }
  return cases;
}

}  // namespace commtest::suites::io
