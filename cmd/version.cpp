#include <fmt/format.h>

#include "cmd/chosen_library.hpp"
#include "cmd/command.hpp"
#include "cmd/modules.hpp"
#include "core/support/text.hpp"

namespace commtest::cmd {
namespace {

std::string library_lines(const CLI::App& root) {
  const auto& asked = root.get_option("--mpi")->results();
  try {
    const harness::Library library = chosen_library(asked.empty() ? "" : asked.back());
    return fmt::format("library: {}\nstandard: MPI {}\nULFM: {}\npath: {}", library.title(),
                       library.standard, library.no_ulfm.empty() ? "yes" : "no", library.path);
  } catch (const UsageError& error) {
    if (!asked.empty()) throw;
    return fmt::format("library: none ({})", error.what());
  }
}

}  // namespace

void add_version(CLI::App& root) {
  const auto text = [&root] {
    return printable(fmt::format("commtest {}\n{}\nserves: {}", COMMTEST_VERSION,
                                 library_lines(root), served_abis()));
  };
  root.set_version_flag("--version", text,
                        "Print commtest's version and the library that it would test");
}

}  // namespace commtest::cmd
