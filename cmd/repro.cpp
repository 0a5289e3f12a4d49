#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "cmd/command.hpp"
#include "cmd/modules.hpp"
#include "core/explain/programs.hpp"
#include "core/known/known_issues.hpp"
#include "core/report/causes.hpp"
#include "core/report/json.hpp"
#include "core/report/program.hpp"
#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace commtest::cmd {
namespace {

constexpr int kNoProgramExit = 3;
constexpr int kMostRanks = 256;  // each has its own lines in the program

struct ReproOptions {
  std::string path;  // or a defect's id, if there is no case
  std::string case_id;
};

const report::CaseResult& case_in(const report::Report& report, const ReproOptions& options) {
  const auto found = std::ranges::find(report.cases, options.case_id, &report::CaseResult::id);
  if (found != report.cases.end() &&
      !(found->problems.empty() && found->status <= report::Status::warn))
    return *found;
  std::vector<std::string> failed;
  for (const report::CaseResult& result : report.cases) {
    if (result.status >= report::Status::known && result.status != report::Status::not_run)
      failed.push_back(result.id);
  }
  throw UsageError(fmt::format(
      "{} has {} \"{}\"; {}", options.path,
      found == report.cases.end() ? "no case" : "no problem in", options.case_id,
      failed.empty() ? "none of its cases failed" : "those that failed are " + some_names(failed)));
}

// Throws std::invalid_argument with the reason why there is none.
std::string program_of(const report::Report& report, const report::CaseResult& result) {
  const auto fresh = std::ranges::find_if(result.problems, report::is_new);
  if (fresh == result.problems.end() &&
      (result.problems.empty() || result.problems.front().trial.empty())) {
    for (const known::Issue& record : known::built_in_issues()) {
      if (std::ranges::count(result.known, record.defect) > 0 && !record.program.empty())
        return explain::program_of(record);
    }
  }
  if (result.problems.empty())
    throw std::invalid_argument("none of its own trials showed a problem");
  const harness::Problem& problem =
      fresh == result.problems.end() ? result.problems.front() : *fresh;
  if (problem.trial.empty()) {
    throw std::invalid_argument(
        "programs are written for the sweeps of op, coll, p2p, datatype, rma and io, and this "
        "problem is from none");
  }
  if (report.run.ranks < 1 || report.run.ranks > kMostRanks)
    throw std::invalid_argument(
        fmt::format("programs are written for 1 to {} ranks, and the run had {}", kMostRanks,
                    report.run.ranks));
  try {
    return render_program(report, result, problem,
                          catalogue().program_for(problem, report.run.ranks));
  } catch (const std::invalid_argument& flaw) {
    throw std::invalid_argument(
        fmt::format("the problem's trial cannot be made again: {}", flaw.what()));
  }
}

int print_defects_program(const std::string& id) {
  std::vector<std::string> ids;
  for (const known::Issue& record : known::built_in_issues()) {
    ids.push_back(record.defect.id);
    if (record.defect.id != id) continue;
    try {
      write_file("-", explain::program_of(record));
      return 0;
    } catch (const std::invalid_argument& reason) {
      write_all(STDERR_FILENO, fmt::format("There is no program for {}. {}\n", id, reason.what()));
      return kNoProgramExit;
    }
  }
  throw UsageError(fmt::format(
      "no defect is called \"{}\"; {}", id,
      suggest(id, ids, "`commtest explain` lists them, and a case needs `repro REPORT CASE`")));
}

int print_program(const ReproOptions& options) {
  if (options.case_id.empty()) return print_defects_program(options.path);
  const report::Report report = report::read_report(options.path);
  const report::CaseResult& result = case_in(report, options);
  try {
    write_file("-", program_of(report, result));
    return 0;
  } catch (const std::invalid_argument& reason) {
    const std::string rerun = result.rerun.empty()
                                  ? shell_line({"commtest", "-n", std::to_string(report.run.ranks),
                                                "--filter", result.id})
                                  : result.rerun;
    write_all(STDERR_FILENO, printable(fmt::format("There is no program for {}: {}.\nrerun: {}\n",
                                                   result.id, reason.what(), rerun)));
    return kNoProgramExit;
  }
}

}  // namespace

void add_repro(CLI::App& root, Commands& commands) {
  const auto options = std::make_shared<ReproOptions>();
  CLI::App* app = root.add_subcommand(
      "repro", "Print a C program that shows a defect, or a case's first problem");
  app->add_option("defect-or-report", options->path, "A defect's id, or a file that --json wrote")
      ->required();
  app->add_option("case", options->case_id, "The id of a case that failed in that report");
  commands.push_back({app, [options] { return print_program(*options); }});
}

}  // namespace commtest::cmd
