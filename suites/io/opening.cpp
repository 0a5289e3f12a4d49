// Opening, closing and deleting.

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "suites/io/folder.hpp"
#include "suites/io/plain_file.hpp"
#include "suites/io/topics.hpp"

namespace commtest::suites::io {
namespace {

int errno_unless(bool succeeded) { return succeeded ? 0 : errno; }

// Each rank writes its rank, plus `first`, as the int of that number.
void write_ranks(Context& t, const Folder& folder, MPI_File file, int first) {
  const int mine = first + folder.rank();
  CHECK_MPI(
      t, MPI_File_write_at(file, folder.rank() * kIntBytes, &mine, 1, MPI_INT, MPI_STATUS_IGNORE));
}

void open_with_mode(Context& t, Folder& folder, int mode, bool exists, bool has_shared_pointer) {
  Ints holds = exists ? counting_from(100, 5) : Ints();
  const std::string name = exists ? folder.new_file(holds) : folder.new_name();
  mpi::File file = folder.open(name, mode);
  int reported = -1;
  if (CHECK_MPI(t, MPI_File_get_amode(file, &reported)))
    t.equal("MPI_File_get_amode", reported, mode, "amode");
  const MPI_Offset end = std::ssize(holds) * kIntBytes;
  const bool appends = (mode & MPI_MODE_APPEND) != 0;
  expect_size(t, "MPI_File_open", file, end);
  expect_position(t, "MPI_File_open", file, appends ? end : 0);
  if (has_shared_pointer) expect_shared_position(t, "MPI_File_open", file, appends ? end : 0);
  folder.barrier();

  // Unlike O_APPEND, the mode only places the pointers: an offset still means what it says.
  if ((mode & MPI_MODE_RDONLY) == 0) {
    const Ints more = {7, 8};
    if (folder.is_last()) {
      CHECK_MPI(t, MPI_File_write(file, more.data(), 2, MPI_INT, MPI_STATUS_IGNORE));
      CHECK_MPI(t, MPI_File_write_at(file, kIntBytes, more.data(), 1, MPI_INT, MPI_STATUS_IGNORE));
    }
    holds.resize(appends || !exists ? holds.size() + 2 : holds.size());
    std::ranges::copy(more, appends ? holds.end() - 2 : holds.begin());
    holds[1] = more[0];
  }
  close_file(t, file);
  if ((mode & MPI_MODE_DELETE_ON_CLOSE) != 0) return folder.expect_no_file("MPI_File_close", name);
  folder.expect_file("MPI_File_open", name, holds);
}

void modes(Context& t, Folder& folder) {
  const bool has_shared_pointer = folder.has_shared_pointer();
  for (const int access : {MPI_MODE_RDONLY, MPI_MODE_WRONLY, MPI_MODE_RDWR}) {
    for (const auto& [more, exists] : std::initializer_list<std::pair<int, bool>>{
             {0, true},
             {MPI_MODE_APPEND, true},
             {MPI_MODE_UNIQUE_OPEN, true},
             {MPI_MODE_DELETE_ON_CLOSE, true},
             {MPI_MODE_CREATE, true},
             {MPI_MODE_CREATE, false},
             {MPI_MODE_CREATE | MPI_MODE_EXCL, false},
             {MPI_MODE_CREATE | MPI_MODE_APPEND | MPI_MODE_DELETE_ON_CLOSE, false}}) {
      if (access == MPI_MODE_RDONLY && (more & MPI_MODE_CREATE) != 0) continue;
      const int mode = access | more;
      const bool is_old = exists;
      folder.trial(
          {"MPI_File_open", {{"amode", mode_name(mode)}, {"file", exists ? "old" : "new"}}},
          [&] { open_with_mode(t, folder, mode, is_old, has_shared_pointer); });
    }
  }
}

void sequential(Context& t, Folder& folder) {
  folder.need_shared_pointer();
  const int ranks = folder.size();
  const auto view_from_here = [&](MPI_File file, MPI_Offset expected) {
    if (!CHECK_MPI(t, MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native",
                                        MPI_INFO_NULL)))
      return false;
    t.equal("the displacement after MPI_File_set_view", view_of(t, file).displacement, expected,
            "disp");
    return true;
  };
  folder.trial({"MPI_File_write_ordered"}, [&] {
    const std::string name = folder.new_name();
    mpi::File file = folder.open(name, MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL);
    for (int round = 0; round < 3; ++round) {
      if (round > 0 && !view_from_here(file, round * ranks * kIntBytes)) return;
      const int mine = round * ranks + folder.rank();
      CHECK_MPI(t, MPI_File_write_ordered(file, &mine, 1, MPI_INT, MPI_STATUS_IGNORE));
      folder.barrier();
    }
    close_file(t, file);
    folder.expect_file("MPI_File_write_ordered", name, counting_from(0, 3 * ranks));
  });
  folder.trial({"MPI_File_read_ordered"}, [&] {
    const mpi::File file = folder.open(folder.new_file(counting_from(0, 3 * ranks)),
                                       MPI_MODE_RDONLY | MPI_MODE_SEQUENTIAL);
    for (int round = 0; round < 3; ++round) {
      if (round > 0 && !view_from_here(file, round * ranks * kIntBytes)) return;
      Ints mine = {-1};
      if (CHECK_MPI(t, MPI_File_read_ordered(file, mine.data(), 1, MPI_INT, MPI_STATUS_IGNORE)))
        expect_ints(t, "MPI_File_read_ordered", mine, {round * ranks + folder.rank()});
      folder.barrier();
    }
  });
}

// The file has the ranks of equal colour, in reverse, and their communicator is freed at once.
void open_in_groups(Context& t, Folder& folder, int colours, bool has_shared_pointer) {
  const int colour = folder.rank() % colours;
  const int members = (folder.size() - colour + colours - 1) / colours;
  const int rank = members - 1 - folder.rank() / colours;
  const std::string name = fmt::format("{}-{}", folder.new_name(), colour);
  mpi::Comm comm;
  mpi::Group expected;
  mpi::Group group;
  SETUP_MPI(t, MPI_Comm_split(folder.comm(), colour, rank, comm.address()));
  SETUP_MPI(t, MPI_Comm_group(comm, expected.address()));
  mpi::File file = open_file(t, comm, name, MPI_MODE_CREATE | MPI_MODE_WRONLY);
  comm.reset();
  // Twice, since the first is the caller's to free.
  for (int time = 0; time < 2; ++time) {
    int relation = MPI_UNEQUAL;
    if (CHECK_MPI(t, MPI_File_get_group(file, group.address())) && !group.is_null())
      SETUP_MPI(t, MPI_Group_compare(group, expected, &relation));
    t.check(relation == MPI_IDENT, "MPI_File_get_group",
            {ProblemKind::wrong_handle, "gives another group than the communicator's"});
    group.reset();
  }
  const Ints mine = {rank, members + rank};
  CHECK_MPI(
      t, MPI_File_write_at_all(file, mine[1] * kIntBytes, &mine[1], 1, MPI_INT, MPI_STATUS_IGNORE));
  if (has_shared_pointer) {
    CHECK_MPI(t, MPI_File_write_ordered(file, mine.data(), 1, MPI_INT, MPI_STATUS_IGNORE));
  } else {
    CHECK_MPI(t, MPI_File_write_at(file, rank * kIntBytes, &rank, 1, MPI_INT, MPI_STATUS_IGNORE));
  }
  close_file(t, file);
  folder.barrier();
  if (rank == 0)
    expect_ints(t, "MPI_File_open", ints_in(name), counting_from(0, 2 * members), "file");
}

void communicators(Context& t, Folder& folder) {
  const bool has_shared_pointer = folder.has_shared_pointer();
  const auto in_groups = [&](const char* groups, int colours) {
    folder.trial({"MPI_File_open", {{"comm", groups}}},
                 [&] { open_in_groups(t, folder, colours, has_shared_pointer); });
  };
  in_groups("all in reverse", 1);
  in_groups("halves", 2);
  in_groups("each alone", folder.size());
}

void leaves_messages_alone(Context& t, Folder& folder) {
  Ints incoming(64);
  MPI_Request request = MPI_REQUEST_NULL;
  SETUP_MPI(t, MPI_Irecv(incoming.data(), 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, folder.comm(),
                         &request));
  const bool has_shared_pointer = folder.has_shared_pointer();
  const std::string name = folder.new_file({});
  mpi::File file = folder.open_ints(name);
  const Ints mine = {folder.rank(), folder.size() + folder.rank()};
  if (has_shared_pointer)
    CHECK_MPI(t, MPI_File_write_ordered(file, mine.data(), 1, MPI_INT, MPI_STATUS_IGNORE));
  folder.interleave(file);
  CHECK_MPI(t, MPI_File_write_all(file, mine.data(), 2, MPI_INT, MPI_STATUS_IGNORE));
  close_file(t, file);
  folder.expect_file("MPI_File_write_all", name, counting_from(0, 2 * folder.size()));
  int is_matched = 0;
  SETUP_MPI(t, MPI_Test(&request, &is_matched, MPI_STATUS_IGNORE));
  if (!t.check(is_matched == 0, "MPI_File_open",
               {ProblemKind::unexpected, "lets the file's messages match the user's receive"}))
    return;
  SETUP_MPI(t, MPI_Send(mine.data(), 1, MPI_INT, folder.rank(), 0, folder.comm()));
  SETUP_MPI(t, MPI_Wait(&request, MPI_STATUS_IGNORE));
}

// `path` is this rank's name for the new file `name`. A library may set limits to names, so an
// error only warns where `may_refuse`.
void use_path(Context& t, Folder& folder, const std::string& path, const std::string& name,
              bool may_refuse, bool has_shared_pointer) {
  const auto works = [&](const char* call, int error) {
    harness::Symptom symptom =
        harness::mismatch(ProblemKind::wrong_error, "MPI_SUCCESS", mpi::class_name(error));
    if (may_refuse) return t.warn_unless(error == MPI_SUCCESS, call, std::move(symptom));
    return t.check(error == MPI_SUCCESS, call, std::move(symptom));
  };
  mpi::File file;
  if (!works("MPI_File_open",
             TRY_MPI(t, MPI_File_open(folder.comm(), path.c_str(), MPI_MODE_CREATE | MPI_MODE_RDWR,
                                      MPI_INFO_NULL, file.address())))) {
    file.release();
    return;
  }
  const int mine = folder.rank();
  if (!has_shared_pointer ||
      !works("MPI_File_write_ordered",
             TRY_MPI(t, MPI_File_write_ordered(file, &mine, 1, MPI_INT, MPI_STATUS_IGNORE))))
    write_ranks(t, folder, file, 0);
  close_file(t, file);
  folder.expect_file("MPI_File_open", name, counting_from(0, folder.size()));
  if (folder.rank() == 0) CHECK_MPI(t, MPI_File_delete(path.c_str(), MPI_INFO_NULL));
  folder.expect_no_file("MPI_File_delete", name);
}

void paths(Context& t, Folder& folder) {
  const bool has_shared_pointer = folder.has_shared_pointer();
  const std::string here = std::filesystem::current_path();
  folder.prepare([] { return errno_unless(mkdir("inner", 0700) == 0); });
  const auto through = [&](const char* kind, const std::string& way, const std::string& to,
                           bool may_refuse = false) {
    const std::string name = folder.new_name();
    folder.trial({"MPI_File_open", {{"filename", kind}}}, [&] {
      use_path(t, folder, way + name, to + name, may_refuse, has_shared_pointer);
    });
  };
  through("in a folder", "inner/", "inner/");
  through("with dots", "./inner/..//", "");
  through("with blanks and signs", "a b %s%n \xc3\xa9", "a b %s%n \xc3\xa9", true);
  // What comes before a colon may be taken for the kind of file system.
  if (folder.holds_everywhere(here.find(':') == std::string::npos))
    through("absolute", here + "/", "", here.size() > 100);
  folder.prepare([] { return errno_unless(symlink("inner", "link") == 0 || errno == EPERM); });
  if (folder.holds_everywhere(access("link", F_OK) == 0))
    through("through a symbolic link", "link/", "inner/");
  through("another on each rank", folder.rank() % 2 == 0 ? "" : "./", "");
}

void long_paths(Context& t, Folder& folder) {
  constexpr int kPart = 100;
  const bool has_shared_pointer = folder.has_shared_pointer();
  for (const int length : {200, 330, 1100}) {
    std::string way;
    while (std::ssize(way) + kPart < length) way += std::string(kPart - 1, 'd') + "/";
    std::string path = way + folder.new_name();
    path.resize(length, 'f');
    folder.trial({"MPI_File_open", {{"length", length}}}, [&] {
      folder.prepare([&] {
        std::error_code error;
        std::filesystem::create_directories(way, error);
        return error.value();
      });
      use_path(t, folder, path, path, true, has_shared_pointer);
    });
  }
}

void after_chdir(Context& t, Folder& folder) {
  folder.prepare([] { return errno_unless(mkdir("inner", 0700) == 0); });
  for (const int more : {0, +MPI_MODE_DELETE_ON_CLOSE}) {
    const int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY | more;
    folder.trial({"MPI_File_close", {{"amode", mode_name(mode)}}}, [&] {
      const std::string name = folder.new_name();
      const Ints of_namesake = {-5};
      folder.prepare(
          [&] { return plain::create("inner/" + name, std::as_bytes(std::span(of_namesake))); });
      mpi::File file = folder.open(name, mode);
      const bool has_moved = chdir("inner") == 0;
      write_ranks(t, folder, file, 1);
      close_file(t, file);
      if (!has_moved || chdir("..") != 0) t.error("chdir", {ProblemKind::setup, "it failed"});
      if (more == 0) folder.expect_file("MPI_File_write_at", name, counting_from(1, folder.size()));
      if (more != 0) folder.expect_no_file("MPI_File_close", name);
      if (folder.rank() != 0) return;
      t.check(ints_in("inner/" + name) == of_namesake, "MPI_File_close",
              harness::Symptom{ProblemKind::stray_write,
                               "changes or deletes a file of the same name in the new folder"}
                  .about("namesake"));
    });
  }
}

// Libraries keep the shared pointer in a file or a segment that is named after the user's.
void several_handles(Context& t, Folder& folder) {
  const bool has_shared_pointer = folder.has_shared_pointer();
  folder.prepare([] { return errno_unless(mkdir("inner", 0700) == 0); });
  const Ints holds = counting_from(0, 40);
  for (const std::string way : {"", "inner/"}) {
    folder.trial({"MPI_File_open", {{"files", way.empty() ? "the same" : "namesakes"}}}, [&] {
      const std::string name = folder.new_file(holds);
      folder.prepare([&] { return plain::create(way + name, std::as_bytes(std::span(holds))); });
      mpi::File first = folder.open_ints(name);
      CHECK_MPI(t, MPI_File_seek(first, 3, MPI_SEEK_SET));
      if (has_shared_pointer) CHECK_MPI(t, MPI_File_seek_shared(first, 5, MPI_SEEK_SET));
      const mpi::File second = folder.open(way + name, MPI_MODE_RDONLY);
      expect_position(t, "MPI_File_open", second, 0);
      CHECK_MPI(t, MPI_File_seek(second, 7 * kIntBytes, MPI_SEEK_SET));
      if (has_shared_pointer) {
        expect_shared_position(t, "MPI_File_open", second, 0);
        folder.barrier();
        CHECK_MPI(t, MPI_File_seek_shared(second, 9 * kIntBytes, MPI_SEEK_SET));
        expect_shared_position(t, "MPI_File_open", first, 5);
      }
      Ints found = {-1, -1};
      CHECK_MPI(t, MPI_File_read(first, found.data(), 1, MPI_INT, MPI_STATUS_IGNORE));
      close_file(t, first);
      CHECK_MPI(t, MPI_File_read(second, &found[1], 1, MPI_INT, MPI_STATUS_IGNORE));
      expect_ints(t, "MPI_File_read", found, {3, 7});
      if (has_shared_pointer) expect_shared_position(t, "MPI_File_close", second, 9 * kIntBytes);
    });
  }
}

// The other cases make do with the ranks that share the folder. This one says if those are not all.
void whole_job(Context& t) {
  int sharers = 0;
  in_folder([&](Context&, Folder& folder) {
    sharers = folder.size();
    if (sharers < t.size()) return;
    const std::string name = folder.new_name();
    mpi::File file = open_file(t, MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_WRONLY);
    write_ranks(t, folder, file, 1);
    close_file(t, file);
    folder.expect_file("MPI_File_write_at", name, counting_from(1, sharers));
  })(t);
  SETUP_MPI(t, PMPI_Bcast(&sharers, 1, MPI_INT, 0, MPI_COMM_WORLD));
  if (sharers == t.size()) return;
  t.skip(fmt::format(
      "I/O was tested on only {} of {} ranks: give --io-dir a folder that all hosts share", sharers,
      t.size()));
}

void deleting(Context& t, Folder& folder) {
  const std::string name = folder.new_file({1});
  const std::string other = folder.new_file({2});
  if (folder.is_last()) {
    CHECK_MPI(t, MPI_File_delete(name.c_str(), MPI_INFO_NULL));
    CHECK_MPI_CLASS(t, MPI_File_delete(name.c_str(), MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE);
    t.check(plain::size(name) < 0, "MPI_File_delete",
            harness::Symptom{ProblemKind::unexpected, "leaves the file behind"}.about("file"));
  }
  folder.expect_file("MPI_File_delete", other, {2});
}

}  // namespace

harness::Cases open_cases() {
  constexpr const char* kSource = "Opening a File";
  return {
      {.id = "io.open.modes",
       .claim = "Each access mode creates, keeps or deletes the file and places the pointers as it "
                "says, and MPI_File_get_amode gives it back.",
       .source = kSource,
       .run = in_folder(modes)},
      {.id = "io.open.world",
       .claim = "All ranks of the job can write to one file.",
       .source = kSource,
       .run = whole_job},
      {.id = "io.open.sequential",
       .claim =
           "In a sequential file, MPI_DISPLACEMENT_CURRENT starts a view at the shared pointer.",
       .source = "File Views",
       .run = in_folder(sequential)},
      {.id = "io.open.communicators",
       .claim = "A file has the group of its communicator, in that order, and outlives it.",
       .source = kSource,
       .run = in_folder(communicators)},
      {.id = "io.open.messages",
       .claim = "A file's own messages never match a receive on its communicator.",
       .source = kSource,
       .run = in_folder(leaves_messages_alone)},
      {.id = "io.open.paths",
       .claim = "Relative and absolute paths reach their file, also if the ranks spell them "
                "differently.",
       .source = kSource,
       .run = in_folder(paths)},
      {.id = "io.open.long_paths",
       .claim = "A long path that the system accepts works, or is refused with an error.",
       .source = kSource,
       .run = in_folder(long_paths)},
      {.id = "io.open.after_chdir",
       .claim = "After a change of the current folder, writing and MPI_MODE_DELETE_ON_CLOSE still "
                "concern the file that was opened.",
       .source = kSource,
       .run = in_folder(after_chdir)},
      {.id = "io.open.several_handles",
       .claim = "Each opening has views and pointers of its own, also of one file or of namesakes.",
       .source = kSource,
       .run = in_folder(several_handles)},
      {.id = "io.open.delete",
       .claim =
           "MPI_File_delete deletes its file, and raises MPI_ERR_NO_SUCH_FILE if there is none.",
       .source = "Deleting a File",
       .run = in_folder(deleting)},
  };
}

}  // namespace commtest::suites::io
