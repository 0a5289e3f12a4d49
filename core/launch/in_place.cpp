#include "core/launch/in_place.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <system_error>

#include "core/harness/journal.hpp"
#include "core/launch/signal_watch.hpp"

namespace commtest::launch {
namespace {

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

}  // namespace

JobProcess split_rank_zero(const std::string& token, const std::function<int()>& worker) {
  if (const pid_t driver = fork_or_throw()) stand_in_for(driver);
  prctl(PR_SET_PDEATHSIG, SIGTERM);

  JobProcess process{.listener = listen_for_ranks(token)};
  Pipe journal;
  process.pid = fork_or_throw();
  if (process.pid == 0) {
    process.listener.reset();
    journal.read_end.reset();
    restore_signals();
    dup2(journal.write_end.get(), STDOUT_FILENO);
    dup2(journal.write_end.get(), STDERR_FILENO);
    std::exit(worker());
  }
  setsid();
  process.streams.push_back(std::move(journal.read_end));
  return process;
}

}  // namespace commtest::launch
