#include "core/launch/watched_program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "core/launch/outer_launcher.hpp"
#include "core/launch/process.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/support/clock.hpp"
#include "core/support/machine.hpp"

namespace commtest::launch {

std::string run_watched(const std::vector<std::string>& command, double seconds,
                        const std::function<void(std::string_view)>& take) {
  watch_signals();
  // A launcher kills the rank's whole group, and this process must live to end the rest.
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const machine::CpuBinding all_cpus;
  Pipe output;
  const pid_t child = spawn(command, without_job_variables(current_environment()),
                            output.write_end.get(), output.write_end.get());
  fcntl(output.read_end.get(), F_SETFL, O_NONBLOCK);
  const auto take_piece = [&] {
    std::array<char, 1 << 16> piece{};
    const ssize_t count = read(output.read_end.get(), piece.data(), piece.size());
    if (count > 0) take({piece.data(), static_cast<std::size_t>(count)});
    return count > 0;
  };
  const double deadline = monotonic_seconds() + seconds;
  std::optional<int> status;
  while (!(status = try_wait(child)) && stop_signal() == 0 && monotonic_seconds() < deadline) {
    std::vector<pollfd> descriptors = {{output.read_end.get(), POLLIN}};
    if (!take_piece()) wait_for_event(descriptors, deadline - monotonic_seconds());
  }
  end_own_descendants();
  while (take_piece()) continue;
  if (status) return *status == 0 ? "" : describe_end(*status);
  return stop_signal() != 0 ? "was interrupted" : fmt::format("did not end in {:g} s", seconds);
}

}  // namespace commtest::launch
