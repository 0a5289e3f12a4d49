#include "core/worker/self_report.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "core/mpi/control_variables.hpp"
#include "core/mpi/library.hpp"
#include "core/support/files.hpp"
#include "core/support/json_file.hpp"
#include "core/support/machine.hpp"
#include "core/support/text.hpp"
#include "core/worker/launched_as.hpp"

namespace commtest::worker {
namespace {

constexpr unsigned kSecondsForSettings = 8;

[[noreturn]] void write_settings(int fd) {
  alarm(kSecondsForSettings);
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  std::map<std::string, std::string> settings = mpi::control_variables();
  alarm(0);
  std::erase_if(settings, [](const auto& setting) {
    // The last are new in each job.
    return setting.second.empty() ||
           matches_any(setting.first,
                       {"*_key", "*_KEY", "*secret*", "*passw*", "*_uri", "*_session_dir",
                        "orte_ess_*", "ess_base_*", "*_jobid", "orte_precondition_transports"});
  });
  _exit(write_all(fd, dump_json(settings)) ? 0 : 1);
}

bool is_loaded(const std::string& file) {
  return dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

}  // namespace

SelfReport::SelfReport(const harness::JobSpec& spec) {
  std::array<int, 2> ends{};
  if (!spec.describes_run || launched_rank().value_or(0) != 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    return;
  from_reader_ = Descriptor(ends[0]);
  const Descriptor write_end(ends[1]);
  reader_ = fork();
  if (reader_ != 0) return;
  from_reader_.reset();
  write_settings(write_end.get());
}

std::map<std::string, std::string> SelfReport::await_settings() {
  if (reader_ < 0) return {};
  const std::string text = read_bytes(from_reader_.get(), 64 * kMiB);
  waitpid(reader_, nullptr, 0);
  from_reader_.reset();
  if (text.empty()) return {};
  return parse_json(text, "the control variables").get<std::map<std::string, std::string>>();
}

harness::Record SelfReport::hello(int rank, const harness::JobSpec& spec) {
  harness::Host host{machine::host_name(), machine::host_name(), {rank}};
  for (const char* variable : {"PMI_HOSTNAME", "PMIX_HOSTNAME"}) {
    if (const char* name = std::getenv(variable)) host.launcher_name = name;
  }
  harness::JobFacts facts{.library = {{mpi::identify_library().title(), {rank}}}};
  for (const std::string& layer : harness::paths_in(environment_[harness::kPreload])) {
    if (!is_loaded(layer)) facts.missing_layers[layer] = {rank};
  }
  for (const auto& [name, value] : environment_) {
    const bool is_public = harness::is_carried(name) && !harness::is_secret(name);
    if (!value.empty() && (harness::is_carried(name) || spec.carried.contains(name)))
      facts.variables[name][is_public ? value : harness::JobFacts::kUndisclosed] = {rank};
  }
  if (rank == 0 && spec.describes_run) {
    if (spec.start != harness::Start::none) facts.pml = mpi::chosen_pml();
    facts.machine = {{"binding", machine::binding()},
                     {"cpu", machine::cpu_model()},
                     {"kernel", machine::kernel()}};
  }
  facts.settings = await_settings();
  return {.kind = harness::Record::Kind::hello, .hosts = {host}, .facts = std::move(facts)};
}

}  // namespace commtest::worker
