#include "cmd/platform.hpp"

#include <fmt/format.h>

#include <sstream>

#include "core/mpi/library.hpp"
#include "core/worker/worker.hpp"
#include "suites/catalogue.hpp"

namespace commtest::cmd {
namespace {

harness::Library probe_library() {
  constexpr unsigned kProbeSeconds = 20;
  std::istringstream lines(launch::run_in_child(
      [] {
        const harness::Library found = mpi::identify_library();
        return fmt::format("{}\n{}\n{}\n{}\n{}\n", found.name, found.version, found.standard,
                           found.path, found.no_ulfm);
      },
      kProbeSeconds));
  harness::Library library;
  for (auto* field :
       {&library.name, &library.version, &library.standard, &library.path, &library.no_ulfm}) {
    std::getline(lines, *field);
  }
  if (library.name.empty()) library.name = "an MPI library that gives no name";
  return library;
}

}  // namespace

launch::Platform probe_platform() {
  return {probe_library(), mpi::has_symbol, [](const harness::JobSpec& spec) {
            return exit_code_of([&] { return worker::lead_in_place(spec, suites::all_cases); });
          }};
}

std::string version_text() {
  const harness::Library library = probe_library();
  return fmt::format("commtest {}\nlibrary: {}\nstandard: MPI {}\nULFM: {}", COMMTEST_VERSION,
                     library.title(), library.standard, library.no_ulfm.empty() ? "yes" : "no");
}

int exit_code_of(const std::function<int()>& life) {
  try {
    return life();
  } catch (const std::exception& error) {
    fmt::print(stderr, "commtest: {}\n", error.what());
    return 1;
  }
}

}  // namespace commtest::cmd
