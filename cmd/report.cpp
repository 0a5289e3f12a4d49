#include <memory>

#include "cmd/command.hpp"
#include "cmd/outputs.hpp"
#include "cmd/program_option.hpp"
#include "core/imports/mpi_use.hpp"
#include "core/known/known_issues.hpp"
#include "core/known/side_by_side.hpp"
#include "core/report/json.hpp"

namespace commtest::cmd {
namespace {

struct ReportOptions {
  std::vector<std::string> paths;
  std::vector<std::string> programs;
  Outputs outputs;
};

int run_report(const ReportOptions& options) {
  std::vector<std::string> inputs = options.paths;
  inputs.insert(inputs.end(), options.programs.begin(), options.programs.end());
  options.outputs.check(inputs);
  const imports::MpiUse use(options.programs);
  const known::Issues records = known::built_in_issues();
  std::vector<known::StoredReport> stored;
  for (const std::string& path : options.paths) {
    report::Report& report =
        stored.emplace_back(known::StoredReport{path, report::read_report(path)}).report;
    known::Issues applied = records;
    known::apply_all(applied, known::library_of(report.run));
    known::complete_defects(applied, report);
    // Each report may have been marked for another program.
    if (options.paths.size() > 1) {
      report.programs.clear();
      change_defects(report, [](report::KnownDefect& defect) { defect.touches_program.reset(); });
    }
    use.mark(report, known::due_defects(applied));
  }
  if (stored.size() == 1) return options.outputs.finish(stored.front().report);
  report::Report result = new_report();
  known::set_side_by_side(stored, records, result);
  use.mark(result);
  return options.outputs.finish(result);
}

}  // namespace

void add_report(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<ReportOptions>();
  CLI::App* app = root.add_subcommand(
      "report", "Render a stored report again, or set those of several libraries side by side");
  app->add_option("file", options->paths, "Files that --json wrote")->required();
  add_program_option(*app, options->programs);
  options->outputs.add_options(*app);
  commands.push_back({app, [options] { return run_report(*options); }});
}

}  // namespace commtest::cmd
