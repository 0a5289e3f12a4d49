#include "core/report/program.hpp"

#include <fmt/format.h>

#include "core/support/text.hpp"

namespace commtest::report {
namespace {

constexpr const char* kFrame = R"(#include <math.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, wrong;

static void expect(const char *what, long long observed, long long expected)
{{
    if (observed != expected) {{
        printf("rank %d: %s: expected %lld, observed %lld\n", rank, what, expected, observed);
        wrong = 1;
    }}
}}
#define ok(call) expect("the error code of " #call, (call), MPI_SUCCESS)

{definitions}
int main(int argc, char **argv)
{{
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks {too_few} {ranks}) {{
        fprintf(stderr, "run this on {ranks} ranks\n");
        return MPI_Abort(MPI_COMM_WORLD, 77);
    }}

{statements}
    MPI_Finalize();
    return wrong;
}}
)";

}  // namespace

std::string comment_of(const std::vector<std::string>& lines) {
  std::string comment;
  for (const std::string& entry : lines) {
    for (const std::string& line : split_at('\n', printable(entry))) {
      comment += comment.empty() ? "/* " : " * ";
      for (const char letter : line) {
        const char last = comment.back();
        if ((last == '*' && letter == '/') || (last == '/' && letter == '*') ||
            (last == '?' && letter == '?'))
          comment += ' ';
        comment += letter;
      }
      comment += '\n';
    }
  }
  return comment + " */\n";
}

std::string render_program(const Report& report, const CaseResult& result,
                           const harness::Problem& problem, const harness::Program& program) {
  std::vector<std::string> lines = {
      fmt::format("{}: {}", result.id,
                  problem.subject.empty() ? problem.symptom.substr(0, problem.symptom.find('\n'))
                                          : problem.subject + ": " + problem.symptom),
      fmt::format("Library:  {} ({})", report.run.mpi_library, report.run.mpi_path),
      fmt::format("Command:  mpicc repro.c && {}{}mpiexec -n {} ./a.out", problem.forced_by,
                  problem.forced_by.empty() ? "" : " ", program.ranks),
      fmt::format("Expected: {}",
                  problem.expected.empty() ? "exit status 0, and no output" : problem.expected),
  };
  if (!problem.observed.empty()) lines.push_back("Observed: " + problem.observed);
  if (!problem.example.empty()) lines.push_back("Where:    " + problem.example);
  if (report.run.hosts.size() > 1)
    lines.push_back(fmt::format("The ranks were on {} hosts.", report.run.hosts.size()));
  if (problem.trial.contains(harness::kInFlight))
    lines.emplace_back("Other calls were pending beside this one. Without them it may pass.");
  if (!result.rerun.empty()) lines.push_back("Found by: " + result.rerun);
  return comment_of(lines) + fmt::format(kFrame, fmt::arg("definitions", program.definitions),
                                         fmt::arg("statements", program.statements),
                                         fmt::arg("ranks", program.ranks),
                                         fmt::arg("too_few", program.ranks == 1 ? "<" : "!="));
}

}  // namespace commtest::report
