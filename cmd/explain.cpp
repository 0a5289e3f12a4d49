#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "cmd/chosen_library.hpp"
#include "cmd/command.hpp"
#include "cmd/modules.hpp"
#include "cmd/outputs.hpp"
#include "cmd/program_option.hpp"
#include "core/explain/explanation.hpp"
#include "core/known/known_issues.hpp"
#include "core/support/files.hpp"

namespace commtest::cmd {
namespace {

struct ExplainOptions {
  std::string id;
  std::string mpi;
  std::vector<std::string> programs;
  std::vector<std::string> known_issues;
  bool verbose = false;
};

// A defect or a case can be explained on a machine that has no MPI.
std::optional<harness::Library> library_for(const ExplainOptions& options) {
  try {
    return chosen_library(options.mpi);
  } catch (const UsageError&) {
    if (options.id.empty() || !options.mpi.empty()) throw;
    return std::nullopt;
  }
}

std::string explanation(const ExplainOptions& options) {
  known::Issues records = known::built_in_issues();
  std::ranges::move(known::load_issues(options.known_issues), std::back_inserter(records));
  const imports::MpiUse use(options.programs);
  const explain::Site site = {library_for(options), use};
  if (options.id.empty())
    return explain::explain_library(records, site, options.verbose, is_interactive(STDOUT_FILENO));
  const harness::Cases cases = conformance_cases({.large = true});
  std::vector<std::string> ids;
  for (const known::Issue& record : records) {
    if (record.defect.id == options.id) return explain::explain_defect(record, cases, site);
    ids.push_back(record.defect.id);
  }
  for (const harness::Case& test : cases) {
    if (test.id == options.id) return explain::explain_case(test, records, site);
    ids.push_back(test.id);
  }
  throw UsageError(fmt::format(
      "no defect or case is called \"{}\"; {}", options.id,
      suggest(options.id, ids, "`commtest explain` lists defects, and `commtest list` cases")));
}

}  // namespace

void add_explain(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<ExplainOptions>();
  CLI::App& app = *root.add_subcommand(
      "explain", "Tell what a defect or a case is about, or list the defects of a library");
  app.add_option("id", options->id, "That of a defect or a case");
  app.add_option("--mpi", options->mpi, "The library: its prefix, its file or its launcher")
      ->type_name("PREFIX");
  add_program_option(app, options->programs);
  app.add_option("--known-issues", options->known_issues,
                 "Known defects, besides the built-in ones")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_flag("--verbose", options->verbose,
               "List the defects of forced algorithms and components too");
  commands.push_back({&app, [options] {
                        write_file("-", explanation(*options));
                        return 0;
                      }});
}

}  // namespace commtest::cmd
