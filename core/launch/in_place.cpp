#include "core/launch/in_place.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <system_error>

#include "core/harness/journal.hpp"
#include "core/harness/worker_command.hpp"
#include "core/imports/search_path.hpp"
#include "core/launch/deadlines.hpp"
#include "core/launch/outer_launcher.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/support/files.hpp"

namespace commtest::launch {
namespace {

using harness::WorkerRole;

constexpr double kDismissalSeconds = 60;

// The worker of rank 0, and the ranks of this host that connect to the driver's socket.
class InPlaceJob : public ChildJob {
 public:
  InPlaceJob(pid_t worker, std::vector<Stream> streams, Descriptor listener)
      : ChildJob(worker, std::move(streams)), listener_(std::move(listener)) {}

  std::vector<Stream> new_streams() override {
    std::vector<Stream> streams = ChildJob::new_streams();
    while (Descriptor link{accept4(listener(), nullptr, nullptr, SOCK_CLOEXEC)}) {
      // Any user of this host can connect to the socket.
      ucred peer{};
      socklen_t size = sizeof peer;
      if (getsockopt(link.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
          peer.uid == geteuid()) {
        streams.push_back({std::move(link)});
      }
    }
    return streams;
  }

  int listener() const override { return listener_.get(); }

  // The launcher answers the worker's death by killing the driver, so that waits until the report
  // is written; see dismiss_followers().
  void stop() override { is_left_ = true; }
  std::optional<int> wait_status() override { return is_left_ ? 0 : ChildJob::wait_status(); }

  // A signal to stop may be the launcher's answer to a death, so it is never a mere interruption.
  Ending ending(bool stop_was_asked, std::size_t hosts) override {
    Ending end = ending_of("rank 0");
    end.hears_every_rank = hosts <= 1;
    if (end.process_end.empty() ? stop_was_asked : end.signal == SIGTERM || end.signal == SIGINT) {
      end.process_end = "the launcher stopped it, so a rank died or the job was cancelled";
      end.process_failed = true;
    }
    return end;
  }

 private:
  Descriptor listener_;
  bool is_left_ = false;
};

[[noreturn]] void stand_in_for(pid_t driver) {
  std::vector<pollfd> nothing;
  for (bool passed_on = false;; wait_for_event(nothing, 3600)) {
    if (const auto status = try_wait(driver)) _exit(WIFEXITED(*status) ? WEXITSTATUS(*status) : 1);
    if (stop_signal() != 0 && !std::exchange(passed_on, true)) kill(driver, stop_signal());
  }
}

Descriptor listen_for_ranks(const std::string& token) {
  Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const sockaddr_un address = harness::journal_address(token);
  if (bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open the driver's socket");
  }
  return listener;
}

[[noreturn]] void become_worker(const harness::WorkerCommand& command,
                                const Environment& settings) {
  for (const auto& [name, value] : settings) setenv(name.c_str(), value.c_str(), 1);
  restore_signals();
  command.execute();
}

// The worker keeps this process's group and its descriptors, some of which lead to the launcher.
pid_t fork_leader(const std::string& library, const Environment& settings,
                  const harness::JobSpec& spec, int output_fd) {
  if (const pid_t child = fork_or_throw()) return child;
  dup2(output_fd, STDOUT_FILENO);
  dup2(output_fd, STDERR_FILENO);
  try {
    become_worker({WorkerRole::leader, library, spec}, settings);
  } catch (const std::exception& error) {
    write_all(STDERR_FILENO, error.what());
    _exit(1);
  }
}

}  // namespace

Installation InPlace::installation(const Options& options) const {
  LibraryClues clues{
      .asked = options.mpi,
      .asked_by = "--mpi",
      .outer_launcher = outer_ && !outer_->is_shell_for(options) ? nearest_launcher() : "",
      .launcher = options.launcher,
      .pinned = options.pinned_library,
      .environment = current_environment(),
      .system_folders = imports::system_folders};
  if (const char* const asked = std::getenv(kLibraryVariable);
      asked != nullptr && clues.asked.empty()) {
    clues.asked = asked;
    clues.asked_by = kLibraryVariable;
  }
  return find_installation(clues);
}

std::unique_ptr<JobProcess> InPlace::start(const harness::Variant& variant,
                                           const harness::JobSpec& spec, bool /*shares_cores*/) {
  started_ = true;
  const std::optional<cpu_set_t> cpus = outer_ ? outer_launchers_cpus() : std::nullopt;
  if (const pid_t driver = fork_or_throw()) stand_in_for(driver);
  prctl(PR_SET_PDEATHSIG, SIGTERM);

  Descriptor listener = listen_for_ranks(spec.token);
  Pipe journal;
  const pid_t worker =
      fork_leader(variant.library.path, variant.environment, spec, journal.write_end.get());
  setsid();
  // The launcher has bound this rank, and fresh jobs would inherit that.
  if (cpus) sched_setaffinity(0, sizeof *cpus, &*cpus);
  std::vector<JobProcess::Stream> streams;
  streams.push_back({std::move(journal.read_end), 0});
  return std::make_unique<InPlaceJob>(worker, std::move(streams), std::move(listener));
}

void InPlace::follow(const Options& options) const {
  Installation found;
  try {
    found = installation(options);
  } catch (const WrongLauncher&) {
    return;
  }
  // With a deadline of its own: Hydra does not end a job whose rank 0 left before MPI_Init.
  const harness::JobSpec spec{
      .start_seconds = start_seconds(options.timeout_seconds, outer_->size.value_or(1)),
      .roll_call = options.roll_call};
  become_worker({WorkerRole::follower, found.library, spec}, found.environment);
}

void InPlace::dismiss_followers(const Options& options) const {
  if (started_) end_own_descendants();
  if (started_ || !outer_ || outer_->size == 1) return;
  Installation found;
  try {
    found = installation(options);
  } catch (const UsageError&) {
    return;  // the others have not come as far as MPI_Init either
  }
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  const harness::JobSpec nothing{.start_seconds = kDismissalSeconds,
                                 .finalize_seconds = kDismissalSeconds,
                                 .roll_call = options.roll_call};
  waitpid(fork_leader(found.library, found.environment, nothing, nowhere.get()), nullptr, 0);
}

}  // namespace commtest::launch
