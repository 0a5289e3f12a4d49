#include "core/launch/probe.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "core/harness/worker_command.hpp"
#include "core/launch/dialect.hpp"
#include "core/launch/mca_settings.hpp"
#include "core/support/json_file.hpp"

namespace commtest::launch {
namespace {

constexpr double kProbeSeconds = 20;
constexpr std::size_t kProbeOutputBytes = 1 << 20;
constexpr std::size_t kProbeBytesShown = 2000;

// The end of what comes through the pipe.
std::string read_to_end(int fd) {
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t count = 0; (count = read(fd, block.data(), block.size())) > 0;) {
    text.append(block.data(), count);
    text.erase(0, text.size() - std::min(text.size(), kProbeOutputBytes));
  }
  return text;
}

Json ask(harness::WorkerRole role, const char* question, const Installation& installation) {
  Environment environment = installation.environment;
  // UCX takes 0.4 s to hook into mmap() as it is loaded, for transfers that a probe never makes.
  environment["UCX_MEM_MMAP_HOOK_MODE"] = "none";
  environment.merge(current_environment());
  const harness::WorkerCommand command{
      role, installation.library, {.start_seconds = kProbeSeconds}};
  Pipe pipe;
  const pid_t child =
      spawn(command.words(), environment, pipe.write_end.get(), pipe.write_end.get());
  pipe.write_end.reset();
  std::string output = read_to_end(pipe.read_end.get());
  int status = 0;
  waitpid(child, &status, 0);

  if (const auto mark = output.rfind(harness::kProbeMark);
      status == 0 && mark != std::string::npos) {
    output.erase(0, mark + harness::kProbeMark.size());
    return parse_json(output.substr(0, output.find('\n')), "the probe's answer");
  }
  output.erase(output.find_last_not_of('\n') + 1);
  if (const auto mark = output.rfind(kErrorPrefix);
      WIFEXITED(status) && WEXITSTATUS(status) == kUsageExit && mark != std::string::npos) {
    throw UsageError(output.substr(mark + kErrorPrefix.size()));
  }
  output.erase(0, output.size() - std::min(output.size(), kProbeBytesShown));
  const std::string end = signal_behind(status) == SIGALRM
                              ? fmt::format("hung for {} s", kProbeSeconds)
                              : describe_end(status);
  throw BrokenLibrary(
      fmt::format("{} cannot be tested: a process that loaded it and asked {} {}{}{}",
                  installation.library, question, end, output.empty() ? "" : ":\n", output));
}

}  // namespace

harness::Library probe_library(const Installation& installation) {
  return ask(harness::WorkerRole::probe, "its version", installation);
}

std::vector<harness::ControlVariable> probe_variables(const harness::Variant& variant) {
  Environment environment = mca_flags_among(variant.launcher);
  environment.insert(variant.environment.begin(), variant.environment.end());
  return ask(harness::WorkerRole::lister, "for its control variables",
             {.library = variant.library.path, .environment = environment});
}

Environment loopback_settings(const harness::Variant& variant) {
  try {
    if (dialect_of(variant) != Dialect::open_mpi || chooses_interfaces(probe_variables(variant)))
      return {};
  } catch (const BrokenLibrary&) {
    return {};  // it is for the cases of the tool interface to say so
  }
  return {{"OMPI_MCA_btl_tcp_if_include", "lo"}};
}

}  // namespace commtest::launch
