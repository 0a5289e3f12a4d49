#include "core/report/migration.hpp"

#include <algorithm>

#include "core/support/text.hpp"

namespace commtest::report {
namespace {

using harness::Problem;

// Release 0.1 wrote a message and no problems: a line for each failed check, or the story of a
// crash.
std::vector<Problem> problems_in_message(const CaseResult& result) {
  const Status status = result.raw_status.value_or(result.status);
  if (status <= Status::not_run) return {};
  const std::string message = result.message.substr(0, result.message.rfind("\nrerun: "));
  std::vector<Problem> problems;
  for (std::string line : status == Status::fail ? split_at('\n', message) : std::vector{message}) {
    if (status == Status::fail && matches_any(line, {"failed in * runs", "warning: *"})) continue;
    Problem& problem = problems.emplace_back(Problem{.status = status, .kind = kUnclassified});
    constexpr std::string_view kKnown = "known issue ";
    if (const std::size_t colon = line.find(": ");
        line.starts_with(kKnown) && colon != std::string::npos) {
      problem.known_issue = line.substr(kKnown.size(), colon - kKnown.size());
      line.erase(0, colon + 2);
    } else if (result.status == Status::known && !result.known.empty()) {
      problem.known_issue = result.known.front().id;
    }
    problem.symptom = std::move(line);
  }
  return problems;
}

// Release 0.2 had the signal only in words, named no buffer that was not MPI_IN_PLACE, and made all
// messages of a datatype in one trial.
void add_fields(Problem& problem) {
  constexpr std::string_view kDied = "died of ";
  const std::string& how = problem.observed;
  if (problem.status == Status::crash) {
    problem.signal = how.starts_with(kDied)
                         ? how.substr(kDied.size(), how.find(" (") - kDied.size())
                     : how.starts_with("called exit") ? Problem::kExited
                                                      : Problem::kVanished;
  }
  const auto sweep = problem.trial.find("sweep");
  if (sweep == problem.trial.end()) return;
  if (sweep->second == "collective") problem.arguments.insert({{"sendbuf", ""}, {"recvbuf", ""}});
  if (sweep->second == "datatype") problem.trial["goes round"] = "1";
}

// Releases 0.1 and 0.2 named only the provider, and only in some commands.
void mark_self_test(Report& report) {
  const auto provider = report.run.environment.find("engine_provider");
  if ((provider == report.run.environment.end() || provider->second == "embedded") &&
      std::ranges::count(report.cases, "engine-ctx", &CaseResult::suite) > 0)
    report.run.self_tested = {"engine-ctx"};
}

}  // namespace

void migrate(Report& report) {
  const std::string& release = report.run.tool_version;
  if (matches_any(release, {"0.[12].*"})) mark_self_test(report);
  for (Benchmark& benchmark : report.benchmarks) {
    const auto algorithm = benchmark.extra.find("algorithm");
    if (algorithm != benchmark.extra.end() && algorithm->is_object() &&
        !algorithm->contains("objection"))
      (*algorithm)["objection"] = "this run did not hold it against the known defects";
  }
  for (CaseResult& result : report.cases) {
    if (release.starts_with("0.1.") && result.problems.empty())
      result.problems = problems_in_message(result);
    if (!release.starts_with("0.2.")) continue;
    for (Problem& problem : result.problems) add_fields(problem);
  }
}

}  // namespace commtest::report
