#include "core/worker/channel.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "core/harness/journal.hpp"
#include "core/support/descriptor.hpp"
#include "core/support/signals.hpp"

namespace commtest::worker {
namespace {

using harness::Record;

std::array<struct sigaction, NSIG> library_handlers{};
pid_t worker_pid = 0;

void send_death(std::string_view how) {
  if (getpid() != worker_pid) return;
  Channel::Label text{};
  const std::size_t lead = how.copy(text.data(), how.size()) + 1;
  text[lead - 1] = harness::kHowEnds;
  const std::string_view label = channel().label(std::span(text).subspan(lead));
  channel().send(Record::Kind::died, {text.data(), lead + label.size()});
}

void on_fatal_signal(int number, siginfo_t* details, void* context) {
  std::array<char, 64> how{};
  const auto written = fmt::format_to_n(how.data(), how.size(), "died of {} (signal {})",
                                        signal_name(number), number);
  send_death({how.data(), written.out});
  // No sooner, or a second thread that crashes would end the process before that is sent.
  std::signal(number, SIG_DFL);
  const struct sigaction& library = library_handlers.at(number);
  if ((library.sa_flags & SA_SIGINFO) != 0) library.sa_sigaction(number, details, context);
  std::signal(number, SIG_DFL);  // the library may have put this handler back
  std::raise(number);
}

}  // namespace

Channel& channel() {
  // Never destroyed: the exit handler uses it.
  static auto* const instance = new Channel;
  return *instance;
}

void Channel::redirect_output(int to) {
  // The old streams stay open: a launcher takes their end for the end of the rank.
  fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  launchers_errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(to, stream);
}

void Channel::connect_to_driver() {
  const Descriptor link(socket(AF_UNIX, SOCK_STREAM, 0));
  const sockaddr_un address = harness::journal_address(token);
  if (connect(link.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return;
  redirect_output(link.get());
  fd = STDOUT_FILENO;
  send(Record::Kind::joined);
}

void Channel::send(const Record& record) const { send(record.kind, harness::encode_body(record)); }

void Channel::send(Record::Kind kind, std::string_view text) const {
  if (fd >= 0) harness::write_lines(fd, token, kind, rank, step, text);
}

void Channel::send_about(int other_rank, Record::Kind kind) const {
  if (fd >= 0) harness::write_lines(fd, token, kind, other_rank, step, "");
}

void report_unordered_death() {
  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  // A compiler's trap is SIGILL on x86-64, and SIGTRAP on Arm.
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    struct sigaction before{};
    sigaction(number, &action, &before);
    if (before.sa_sigaction != on_fatal_signal) library_handlers.at(number) = before;
  }
  if (std::exchange(worker_pid, getpid()) != 0) return;

  // Its own stack, so that the handler also runs when the library has overflowed the usual one.
  static std::array<char, 1 << 18> handler_stack;
  const stack_t stack{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  sigaltstack(&stack, nullptr);
  std::atexit([] {
    if (!channel().job_finished) send_death(harness::kCalledExit);
  });
}

}  // namespace commtest::worker
