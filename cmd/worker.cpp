#include "cmd/worker.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cmd/modules.hpp"
#include "core/accept/site_check.hpp"
#include "core/launch/watched_program.hpp"
#include "core/loader/library.hpp"
#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/json_file.hpp"
#include "core/support/machine.hpp"

namespace commtest::cmd {
namespace {

constexpr const char* kOldestStandard = "3.1";

[[noreturn]] void answer(const Json& data) {
  write_all(STDOUT_FILENO, fmt::format("\n{}{}\n", harness::kProbeMark, dump_json(data)));
  _exit(0);  // the library's exit handlers have nothing to do
}

int answer_probe(const harness::WorkerCommand& command, char** argv) {
  alarm(static_cast<unsigned>(command.spec.start_seconds));
  const std::string abi = loader::open_library(command.library, argv);
  const suites::Module& module = module_for(abi, command.library);
  if (command.role == harness::WorkerRole::lister) answer(module.choosing_variables());
  harness::Library library = module.identify_library();
  library.path = command.library;
  if (library.standard < "1")
    throw std::runtime_error("MPI_Get_version gives the version " + library.standard);
  if (library.standard < kOldestStandard) {
    throw UsageError(fmt::format("{} implements MPI {}, and commtest needs {}", library.path,
                                 library.standard, kOldestStandard));
  }
  answer(library);
}

int run_site_check(const std::string& json) {
  const auto check = parse_json(json, "the site's check").get<accept::SiteCheck>();
  accept::CheckOutput output(check);
  std::string failure = launch::run_watched(check.command, check.timeout_seconds,
                                            [&](std::string_view piece) { output.add(piece); });
  answer(output.close(std::move(failure)));
}

}  // namespace

int run_worker(const harness::WorkerCommand& command, char** argv) {
  if (command.role == harness::WorkerRole::checker) return run_site_check(command.arguments.at(0));
  if (command.role >= harness::WorkerRole::probe) return answer_probe(command, argv);
  try {
    return module_for(loader::open_library(command.library, argv), command.library)
        .run_worker(command);
  } catch (const UsageError& error) {
    // The driver's own host has passed the probe, so it matters which one this is.
    throw UsageError(fmt::format("on {}: {}", machine::host_name(), error.what()));
  }
}

}  // namespace commtest::cmd
