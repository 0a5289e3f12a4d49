#pragma once

#include "core/report/message.hpp"
#include "core/report/model.hpp"

namespace commtest::report {

constexpr const char* kHostileText = "</pre><script>]]>&\"\x1b[2J";

// A run with a case of each status, named by it.
inline Report sample_report() {
  const harness::Problem wrong{.kind = "wrong-value",
                               .call = "MPI_Allreduce",
                               .arguments = {{"count", "3"}, {"op", "MPI_SUM"}},
                               .expected = "6",
                               .observed = "7",
                               .subject = "the sum",
                               .symptom = "expected 6, observed 7",
                               .example = kHostileText,
                               .ranks = {0, 1, 3},
                               .count = 9,
                               .hosts = {"n0", "n1"},
                               .variant = "default"};
  Report report{
      .run = {.started = "2026-01-02T03:04:05Z",
              .ranks = 4,
              .hosts = {"n0", "n1"},
              .mpi_library = "Some MPI 1.2",
              .mpi_path = "/opt/some/lib/libmpi.so.12",
              .variants = {{.launcher = {"mpiexec"}, .placement = {4, "", {{"n0", 2}}}}}}};
  for (const std::string_view name : harness::kStatusNames) {
    CaseResult result{
        .id = "op." + std::string(name), .suite = "op", .status = *harness::parse_status(name)};
    if (result.status == Status::fail) result.problems = {wrong};
    result.message = message_of(result.problems);
    report.cases.push_back(result);
  }
  return report;
}

}  // namespace commtest::report
