#include "core/explain/programs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/report/program.hpp"
#include "core/support/embedded.hpp"
#include "core/support/text.hpp"

namespace commtest::explain {
namespace {

const EmbeddedFile kPrograms[] = {
#include "defect_programs.inc"
};

constexpr std::string_view kRun = "// Run: ";

}  // namespace

// A file says how to run it in a line "// Run: ...", and in "// Run for ID: ..." where one of its
// defects needs another command.
std::string program_of(const known::Issue& record) {
  const auto* const file = std::ranges::find(kPrograms, record.program, &EmbeddedFile::name);
  if (file == std::end(kPrograms)) {
    throw std::invalid_argument(!record.no_program.empty() ? record.no_program
                                : record.program.empty()   ? "Its record names none"
                                                           : "Its record names " + record.program +
                                                                 ", which is not built in");
  }
  const std::string own_run = fmt::format("// Run for {}: ", record.defect.id);
  std::string command;
  std::string source;
  for (const std::string& line : split_at('\n', std::string(file->text))) {
    if (line.starts_with(kRun) || line.starts_with(own_run)) {
      command = line.substr(line.find(": ") + 2);
    } else if (!line.starts_with("// Run for ")) {
      source += line + '\n';
    }
  }
  std::vector<std::string> comment = {fmt::format("{}: {}", record.defect.id, record.defect.reason),
                                      "Command:  mpicc repro.c && " + command,
                                      "Expected: exit status 0"};
  if (command.find("--host ") != std::string::npos)
    comment.emplace_back("Put the names of your own hosts after --host.");
  return report::comment_of(comment) + source;
}

}  // namespace commtest::explain
