#include "suites/kit/scratch_folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <optional>

#include "core/harness/suite_options.hpp"
#include "core/mpi/checks.hpp"
#include "core/support/descriptor.hpp"
#include "core/support/files.hpp"
#include "core/support/machine.hpp"
#include "suites/kit/options.hpp"

namespace commtest::kit {
namespace {

// Five jobs run at once, and libraries keep files of their own beside those that they open.
constexpr std::int64_t kFreeBytesNeeded = 6 * kScratchBytes;
constexpr std::int64_t kFreeFilesNeeded = 2000;

// Removes a folder when this object goes, or else when this process dies. The driver does the
// latter too, but only on its own host.
class FolderRemover {
 public:
  explicit FolderRemover(std::string path) : path_(std::move(path)) { start_shell(); }
  FolderRemover(const FolderRemover&) = delete;
  FolderRemover& operator=(const FolderRemover&) = delete;

  ~FolderRemover() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
    if (shell_ <= 0) return;
    kill(shell_, SIGKILL);
    waitpid(shell_, nullptr, 0);
  }

 private:
  // The shell waits for the end of a pipe, outside the process group that a launcher kills. Its
  // second try is for ranks that outlive this one. fork() would harm registered memory.
  void start_shell() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
    const Descriptor read_end(ends[0]);
    write_end_ = Descriptor(ends[1]);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, read_end.get(), STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    // A launcher waits for all that hold its pipes and sockets.
    if (DIR* const open_files = opendir("/proc/self/fd")) {
      while (const dirent* const entry = readdir(open_files)) {
        const auto fd = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
        if (fd > STDERR_FILENO && (fcntl(fd, F_GETFD) & FD_CLOEXEC) == 0)
          posix_spawn_file_actions_addclose(&actions, fd);
      }
      closedir(open_files);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_USEVFORK);

    std::array<std::string, 4> words = {
        "sh", "-c",
        R"(trap '' HUP INT TERM; read -r _; rm -rf -- "$0" || { sleep 2; rm -rf -- "$0"; })",
        "PATH=/usr/bin:/bin"};
    const std::array<char*, 5> arguments = {words[0].data(), words[1].data(), words[2].data(),
                                            path_.data()};
    const std::array<char*, 2> variables = {words[3].data()};
    if (posix_spawn(&shell_, "/bin/sh", &actions, &attributes, arguments.data(),
                    variables.data()) != 0)
      shell_ = 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
  }

  std::string path_;
  Descriptor write_end_;
  pid_t shell_ = 0;
};

// Makes a folder the current one while it lives, if this process can write there. File names are
// then short and free of colons, which some libraries take for the end of a prefix.
class CurrentFolder {
 public:
  explicit CurrentFolder(const std::string& path)
      : before_(open(".", O_PATH | O_CLOEXEC)),
        is_entered_(access(path.c_str(), W_OK) == 0 && chdir(path.c_str()) == 0) {}
  CurrentFolder(const CurrentFolder&) = delete;
  CurrentFolder& operator=(const CurrentFolder&) = delete;
  ~CurrentFolder() {
    if (is_entered_ && fchdir(before_.get()) != 0) std::ignore = chdir("/");
  }

  bool is_entered() const { return is_entered_; }

 private:
  Descriptor before_;
  bool is_entered_;
};

// Only writing shows a quota. Returns an errno, or 0.
int try_to_fill(const std::string& folder) {
  const std::string path = folder + "/room";
  const int fd = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (fd < 0) return errno;
  const int written = write_all(fd, std::string(kScratchBytes, 'x')) ? 0 : errno;
  const int closed = close(fd) == 0 ? 0 : errno;
  unlink(path.c_str());
  return written != 0 ? written : closed;
}

// Returns what stood in the way, if anything.
std::string make_folder(const std::string& path) {
  if (mkdir(path.c_str(), 0700) != 0) return std::strerror(errno);
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < kScratchBytes)
    return fmt::format("ulimit -f allows only {} bytes", limit.rlim_cur);
  if (struct statvfs room{}; statvfs(path.c_str(), &room) == 0) {
    if (room.f_blocks > 0 && room.f_bavail * room.f_frsize < kFreeBytesNeeded)
      return fmt::format("only {} KiB are free", room.f_bavail * room.f_frsize >> 10U);
    if (room.f_files > 0 && room.f_favail < kFreeFilesNeeded)
      return fmt::format("only {} inodes are free", room.f_favail);
  }
  static const int error = try_to_fill(path);
  return error == 0 ? "" : std::strerror(error);
}

void broadcast_text(harness::Context& t, std::string& text, MPI_Comm comm) {
  int length = static_cast<int>(text.size());
  SETUP_MPI(t, PMPI_Bcast(&length, 1, MPI_INT, 0, comm));
  text.resize(length);
  if (length > 0) SETUP_MPI(t, PMPI_Bcast(text.data(), length, MPI_CHAR, 0, comm));
}

}  // namespace

std::string folder_advice(const harness::Context& t, const std::string& cause) {
  return fmt::format(
      "cannot make files in {} on {} ({}): give --io-dir a writable folder with {} MiB free",
      harness::options_of<ScratchOptions>(t.settings()).parent, machine::host_name(), cause,
      kFreeBytesNeeded >> 20);
}

void in_scratch_folder(harness::Context& t, MPI_Comm comm,
                       const std::function<void(const Communicator&)>& use) {
  int rank = 0;
  int size = 0;
  SETUP_MPI(t, PMPI_Comm_rank(comm, &rank));
  SETUP_MPI(t, PMPI_Comm_size(comm, &size));
  const auto options = harness::options_of<ScratchOptions>(t.settings());
  std::optional<FolderRemover> remover;
  std::string path;
  std::string obstacle;
  if (rank == 0) {
    path = std::filesystem::absolute(options.parent) / (options.prefix + unique_name());
    remover.emplace(path);
    if (const std::string cause = make_folder(path); !cause.empty())
      obstacle = folder_advice(t, cause);
  }
  broadcast_text(t, obstacle, comm);
  if (!obstacle.empty()) t.skip(obstacle);
  broadcast_text(t, path, comm);

  const CurrentFolder current(path);
  const int sees = current.is_entered() ? 1 : 0;
  std::vector<int> seen_by(size);
  SETUP_MPI(t, PMPI_Allgather(&sees, 1, MPI_INT, seen_by.data(), 1, MPI_INT, comm));
  if (seen_by.front() == 0) t.skip(folder_advice(t, "a new folder cannot be entered"));
  Communicator sharers = {comm};
  for (int i = 0; i < size; ++i) {
    if (seen_by[i] != 0) sharers.local.push_back(i);
  }
  mpi::Comm part;
  if (std::ssize(sharers.local) < size) {
    SETUP_MPI(t, PMPI_Comm_split(comm, sees != 0 ? 0 : MPI_UNDEFINED, rank, part.address()));
    sharers.comm = part;
    t.note("folder", fmt::format("only {} of {} ranks share {}, and ran this case",
                                 sharers.local.size(), size, options.parent));
  }
  if (sees == 0) return;
  use(sharers);
  SETUP_MPI(t, PMPI_Barrier(sharers.comm));
}

}  // namespace commtest::kit
