#include "core/launch/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <thread>

#include "core/launch/proc_fs.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/support/clock.hpp"
#include "core/support/files.hpp"
#include "core/support/signals.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {

pid_t fork_or_throw() {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  return child;
}

pid_t spawn(const std::vector<std::string>& command, const Environment& environment, int output_fd,
            int error_fd, int input_fd) {
  if (const pid_t child = fork_or_throw()) return child;

  setsid();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  restore_signals();
  dup2(input_fd >= 0 ? input_fd : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output_fd, STDOUT_FILENO);
  dup2(error_fd, STDERR_FILENO);
  // An outer launcher's sockets must not stay open in an inner one.
  for (const int fd : open_descriptors()) {
    if (fd > STDERR_FILENO) close(fd);
  }
  std::vector<std::string> words = command;
  std::vector<std::string> assignments;
  for (const auto& [name, value] : environment)
    assignments.push_back(fmt::format("{}={}", name, value));
  execvpe(words.front().c_str(), pointers(words).data(), pointers(assignments).data());
  write_all(STDERR_FILENO,
            fmt::format("cannot start {}: {}\n", words.front(), std::strerror(errno)));
  _exit(127);
}

std::optional<int> try_wait(pid_t child) {
  int status = 0;
  if (waitpid(child, &status, WNOHANG) == child) return status;
  return std::nullopt;
}

int signal_behind(int wait_status) {
  if (WIFSIGNALED(wait_status)) return WTERMSIG(wait_status);
  const int number = WEXITSTATUS(wait_status) - 128;
  return number > 0 && number < SIGRTMIN ? number : 0;
}

std::string describe_end(int wait_status) {
  const int number = signal_behind(wait_status);
  const std::string cause = fmt::format("{} (signal {})", signal_name(number), number);
  if (WIFSIGNALED(wait_status)) return "died of " + cause;
  return fmt::format("exited with status {}{}", WEXITSTATUS(wait_status),
                     number == 0 ? "" : ", which stands for " + cause);
}

void kill_descendants(pid_t ancestor) {
  for (const pid_t descendant : descendants_of(ancestor)) kill(descendant, SIGKILL);
}

void end_own_descendants() {
  constexpr double kSecondsToDie = 10;
  for (const double deadline = monotonic_seconds() + kSecondsToDie; monotonic_seconds() < deadline;
       std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    kill_descendants(getpid());
    pid_t reaped = 0;
    while ((reaped = waitpid(-1, nullptr, WNOHANG)) > 0) continue;
    if (reaped < 0) return;
  }
}

std::vector<std::string> folders_in(const char* variable, const Environment& environment) {
  return split_at(':', environment.contains(variable) ? environment.at(variable) : "");
}

std::string find_program(const std::string& name, const Environment& environment) {
  namespace fs = std::filesystem;
  const auto usable = [](const fs::path& path) {
    std::error_code absent;
    return fs::is_regular_file(path, absent) && access(path.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string::npos) return usable(name) ? fs::absolute(name).string() : "";
  for (const std::string& folder : folders_in("PATH", environment)) {
    if (const fs::path path = fs::path(folder) / name; usable(path)) return fs::absolute(path);
  }
  return "";
}

}  // namespace commtest::launch
