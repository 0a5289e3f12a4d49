// Errors, and the handlers that get them.

#include <sys/resource.h>

#include <csignal>

#include "suites/io/access.hpp"
#include "suites/io/folder.hpp"
#include "suites/io/plain_file.hpp"
#include "suites/io/topics.hpp"
#include "suites/kit/live_stage.hpp"

namespace commtest::suites::io {
namespace {

// Returns the error class. The handle after a failure is undefined.
int try_to_open(Context& t, const Folder& folder, const std::string& name, int mode) {
  MPI_File file = MPI_FILE_NULL;
  const int error =
      TRY_MPI(t, MPI_File_open(folder.comm(), name.c_str(), mode, MPI_INFO_NULL, &file));
  if (folder.holds_everywhere(error == MPI_SUCCESS && file != MPI_FILE_NULL)) MPI_File_close(&file);
  return error;
}

void opening_fails(Context& t, Folder& folder) {
  const std::string absent = folder.new_name();
  const auto row = [&](bool exists, int mode, int expected) {
    folder.trial(
        {"MPI_File_open", {{"amode", mode_name(mode)}, {"file", exists ? "old" : "absent"}}}, [&] {
          const std::string name = exists ? folder.new_file({1, 2}) : folder.new_name();
          mpi::check_class(t, "MPI_File_open", try_to_open(t, folder, name, mode), expected);
          if (exists) folder.expect_file("MPI_File_open", name, {1, 2});
          if (!exists) folder.expect_no_file("MPI_File_open", name);
        });
  };
  for (const int mode : {MPI_MODE_RDONLY, MPI_MODE_WRONLY, MPI_MODE_RDWR})
    row(false, mode, MPI_ERR_NO_SUCH_FILE);
  for (const int more : {0, +MPI_MODE_DELETE_ON_CLOSE})
    row(true, MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | more, MPI_ERR_FILE_EXISTS);
  folder.trial({"MPI_File_open", {{"file", "in no folder"}}}, [&] {
    t.check(
        try_to_open(t, folder, absent + "/file", MPI_MODE_CREATE | MPI_MODE_RDWR) != MPI_SUCCESS,
        "MPI_File_open", harness::mismatch(ProblemKind::wrong_error, "an error", "MPI_SUCCESS"));
  });
}

void bad_modes(Context& t, Folder& folder) {
  const std::string name = folder.new_file({1});
  for (const int mode : {+MPI_MODE_CREATE, MPI_MODE_RDONLY | MPI_MODE_RDWR,
                         MPI_MODE_WRONLY | MPI_MODE_RDWR, MPI_MODE_RDONLY | MPI_MODE_CREATE,
                         MPI_MODE_RDONLY | MPI_MODE_EXCL, MPI_MODE_RDWR | MPI_MODE_SEQUENTIAL}) {
    folder.trial({"MPI_File_open", {{"amode", mode_name(mode)}}}, [&] {
      mpi::check_class(t, "MPI_File_open", try_to_open(t, folder, name, mode), MPI_ERR_AMODE);
    });
  }
}

void unknown_representation(Context& t, Folder& folder) {
  const mpi::File file = folder.open_ints(folder.new_file({}));
  CHECK_MPI_CLASS(t, MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "commtest-none", MPI_INFO_NULL),
                  MPI_ERR_UNSUPPORTED_DATAREP);
}

// Moves four ints. An error from the call or its completion is no problem here.
bool access_succeeds(LiveStage& stage, MPI_File file, const Access& access, std::int64_t offset) {
  stage.on_error = [](const harness::Symptom&) {};
  stage.set(file_variable(), operand::constant("", file).word);
  const Block data = elements_of(model_of("MPI_INT"), 4);
  const Operand buffer = stage.buffer("buf", {data}, kFiller);
  stage.load(buffer, {data});
  return access_file(stage, access, {offset, buffer, 4, data.type});
}

// The modes "have identical semantics to their POSIX counterparts". No class is named.
void against_the_mode(Context& t, Folder& folder) {
  const bool has_shared_pointer = folder.has_shared_pointer();
  const Ints holds = counting_from(0, 4 * folder.size());
  const std::string name = folder.new_file(holds);
  for (const Access& access : all_accesses()) {
    if (access.is_shared() && !has_shared_pointer) continue;
    const std::string call = access.name();
    folder.trial({call}, [&] {
      LiveStage stage(t, std::nullopt);
      mpi::File file = folder.open(name, access.writes() ? MPI_MODE_RDONLY : MPI_MODE_WRONLY);
      t.check(!access_succeeds(stage, file, access, 0), call,
              harness::mismatch(ProblemKind::wrong_error, "an error", "MPI_SUCCESS"));
      file.reset();
      if (access.writes()) folder.expect_file(call.c_str(), name, holds);
    });
  }
}

// While it lives, the system refuses this process any write from `bytes` on, as a full disk would.
class SizeLimit {
 public:
  explicit SizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit = {bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  SizeLimit(const SizeLimit&) = delete;
  SizeLimit& operator=(const SizeLimit&) = delete;
  ~SizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

// The limit is far out, since it also holds for the library's shared memory.
void write_past_limit(Context& t, Folder& folder, const Access& access) {
  constexpr std::int64_t kLimit = std::int64_t{4} << 30;
  const std::string name = folder.new_file({});
  mpi::File file = folder.open(name, MPI_MODE_WRONLY);
  LiveStage stage(t, std::nullopt);
  const std::int64_t offset = kLimit + folder.rank() * 4 * kIntBytes;
  bool claims_success = false;
  {
    const SizeLimit limit(kLimit);
    int count = 0;
    if (access_succeeds(stage, file, access, offset))
      MPI_Get_count(&stage.variable<MPI_Status>({kStatus, "status"}), MPI_INT, &count);
    // A library that holds data back may tell of the error only now.
    claims_success = TRY_MPI(t, MPI_File_close(file.address())) == MPI_SUCCESS && count == 4;
    file.release();
  }
  if (!folder.holds_everywhere(claims_success) || folder.rank() != 0) return;
  t.check(plain::size(name) > kLimit, access.name(),
          harness::Symptom{ProblemKind::unwritten,
                           "tells no rank that the system refused to write the data"}
              .about("file"));
}

void refused_writes(Context& t, Folder& folder) {
  folder.need_sparse_files();
  for (const Access& access : accesses_of(Direction::write)) {
    if (access.positioning == Positioning::offset)
      folder.trial({access.name()}, [&] { write_past_limit(t, folder, access); });
  }
}

std::vector<std::pair<MPI_File, int>> handled_errors;

void note_file_error(MPI_File* file, int* code, ...) {
  handled_errors.emplace_back(file == nullptr ? MPI_FILE_NULL : *file, mpi::error_class(*code));
}

// Returns the class of the error that the handler got.
int expect_handled(Context& t, const char* call, MPI_File file) {
  const auto calls = std::exchange(handled_errors, {});
  if (!t.check(!calls.empty(), call, {ProblemKind::missing_callback, "does not call the handler"}))
    return MPI_SUCCESS;
  t.check(calls[0].second != MPI_SUCCESS, call,
          {ProblemKind::wrong_callback, "gives the handler MPI_SUCCESS"});
  t.check(calls[0].first == file, call,
          {ProblemKind::wrong_callback, "does not give the handler the file"});
  t.warn_unless(calls.size() == 1, call,
                {ProblemKind::extra_callback, "calls the handler more than once"});
  return calls[0].second;
}

// The call has just returned this class, and must have given its handler the same.
void expect_raised(Context& t, const char* call, MPI_File file, int returned) {
  if (const int handled = expect_handled(t, call, file); handled != MPI_SUCCESS)
    mpi::check_class(t, call, returned, handled);
}

bool has_handler(Context& t, const char* call, MPI_File file, MPI_Errhandler expected) {
  mpi::Errhandler found;
  return CHECK_MPI(t, MPI_File_get_errhandler(file, found.address())) &&
         t.check(found.get() == expected, call,
                 harness::Symptom{ProblemKind::wrong_handle, "leaves a file with the wrong handler"}
                     .about("errhandler"));
}

void own_handler(Context& t, Folder& folder) {
  const std::string name = folder.new_file({1});
  const mpi::File file = folder.open(name, MPI_MODE_RDONLY);
  const mpi::File other = folder.open(name, MPI_MODE_RDONLY);
  has_handler(t, "MPI_File_open", file, MPI_ERRORS_RETURN);
  mpi::Errhandler handler;
  if (!CHECK_MPI(t, MPI_File_create_errhandler(note_file_error, handler.address())) ||
      !CHECK_MPI(t, MPI_File_set_errhandler(file, handler)) ||
      !has_handler(t, "MPI_File_set_errhandler", file, handler))
    return;
  has_handler(t, "MPI_File_set_errhandler", other, MPI_ERRORS_RETURN);
  handler.reset();
  handled_errors.clear();
  CHECK_MPI(t, MPI_File_call_errhandler(file, MPI_ERR_IO));
  t.check(expect_handled(t, "MPI_File_call_errhandler", file) == MPI_ERR_IO,
          "MPI_File_call_errhandler",
          {ProblemKind::wrong_callback, "does not give the handler the code"});
  const int data = 0;
  const int error = TRY_MPI(t, MPI_File_write_at(file, 0, &data, 1, MPI_INT, MPI_STATUS_IGNORE));
  expect_raised(t, "MPI_File_write_at", file, error);
  // "Returns MPI_SUCCESS if the error handler was successfully called".
  CHECK_MPI(t, MPI_File_call_errhandler(other, MPI_ERR_IO));
  t.check(handled_errors.empty(), "MPI_File_call_errhandler",
          {ProblemKind::extra_callback, "calls the handler of another file"});
}

void default_handler(Context& t, Folder& folder) {
  has_handler(t, "MPI_File_get_errhandler", MPI_FILE_NULL, MPI_ERRORS_RETURN);
  const std::string name = folder.new_file({1});
  const std::string absent = folder.new_name();
  const mpi::File earlier = folder.open(name, MPI_MODE_RDONLY);
  mpi::Errhandler handler;
  if (!CHECK_MPI(t, MPI_File_create_errhandler(note_file_error, handler.address())) ||
      !CHECK_MPI(t, MPI_File_set_errhandler(MPI_FILE_NULL, handler)))
    return;
  has_handler(t, "MPI_File_set_errhandler", MPI_FILE_NULL, handler);
  has_handler(t, "MPI_File_set_errhandler", earlier, MPI_ERRORS_RETURN);
  handled_errors.clear();
  expect_raised(t, "MPI_File_open", MPI_FILE_NULL, try_to_open(t, folder, absent, MPI_MODE_RDONLY));
  expect_raised(t, "MPI_File_delete", MPI_FILE_NULL,
                TRY_MPI(t, MPI_File_delete(absent.c_str(), MPI_INFO_NULL)));
  const mpi::File later = folder.open(name, MPI_MODE_RDONLY);
  CHECK_MPI(t, MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN));
  has_handler(t, "MPI_File_open", later, handler);
}

}  // namespace

harness::Cases error_cases() {
  constexpr const char* kClasses = "I/O Error Classes";
  constexpr const char* kHandling = "I/O Error Handling";
  return {
      {.id = "io.error.open",
       .claim = "To open an absent file, or an old one with MPI_MODE_EXCL, gives every rank the "
                "error's class and changes nothing.",
       .source = kClasses,
       .run = in_folder(opening_fails)},
      {.id = "io.error.amode",
       .claim = "An access mode that the standard forbids raises MPI_ERR_AMODE.",
       .source = "Opening a File",
       .run = in_folder(bad_modes)},
      {.id = "io.error.datarep",
       .claim = "An unknown representation raises MPI_ERR_UNSUPPORTED_DATAREP.",
       .source = kClasses,
       .run = in_folder(unknown_representation)},
      {.id = "io.error.access",
       .claim = "Every way to write fails on a read-only file, and every way to read on a "
                "write-only one.",
       .source = "Opening a File",
       .run = in_folder(against_the_mode)},
      {.id = "io.error.refused_write",
       .claim = "If the system refuses a write, some rank gets an error or a short count.",
       .source = kHandling,
       .run = in_folder(refused_writes)},
      {.id = "io.error.handler",
       .claim = "Errors on a file return, until it has a handler; that gets the file and the code.",
       .source = kHandling,
       .run = in_folder(own_handler)},
      {.id = "io.error.default_handler",
       .claim =
           "The handler of MPI_FILE_NULL gets the errors of opening and deleting, and passes to "
           "files that are opened later.",
       .source = kHandling,
       .run = in_folder(default_handler)},
  };
}

}  // namespace commtest::suites::io
