#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/harness/problem.hpp"
#include "core/harness/trial.hpp"
#include "core/harness/variant.hpp"
#include "core/report/benchmark.hpp"
#include "core/support/json_fwd.hpp"

// What a command concluded, as data. Writers only format it. docs/report-format.md describes it.
// Each `extra` holds further JSON fields of its object: those of one command, or of a later
// release.
namespace commtest::report {

using harness::Status;

struct KnownDefect {
  std::string id;
  std::string reason;
  std::string link;
  bool intermittent = false;
  std::string impact;  // one of impact_names(); empty if its record does not say
  std::vector<std::string> functions;
  std::string fixed;  // the nearest later release that was measured to be free of it, if any
  std::map<std::string, std::string> workaround;  // variables
  std::string program;                            // the name of its C file

  bool operator==(const KnownDefect& other) const { return id == other.id; }
};

const std::vector<std::string>& impact_names();  // the gravest first

// The kind of a problem that was stored as mere text.
constexpr const char* kUnclassified = "unclassified";

// The id of the known issue that stands for the problems of a baseline.
constexpr const char* kBaselineIssue = "baseline";

struct CaseResult {
  std::string id;
  std::string suite;
  Status status = Status::not_run;
  std::int64_t checks = 0;
  double seconds = 0;
  std::string message;
  std::vector<harness::Problem> problems;
  std::string rerun;                 // a command that runs just this case
  std::optional<Status> raw_status;  // for `known`: the outcome before the entry applied
  std::vector<KnownDefect> known;
  std::map<std::string, std::string> notes;  // facts that are no verdict, such as a honoured hint
  int runs = 1;
  int failed_runs = 0;
  harness::TrialCounts trials;
  Json extra = Json::object();
};

enum class Severity { info, warning, error };

// A finding of this kind makes an otherwise good command exit 3.
constexpr std::string_view kInconclusive = "inconclusive";

// A finding of this kind starts with the id of a case that has lost problems of the baseline.
constexpr const char* kFixed = "fixed";

// A run with such a case is not complete.
constexpr bool was_cut_short(Status status) {
  return status == Status::not_run || status >= Status::timeout;
}

// A job crashed or hung outside any case.
constexpr const char* kJobFailure = "job-failure";

struct Finding {
  Severity severity = Severity::error;
  std::string kind;
  std::vector<std::string> hosts;
  std::string message;
  Json extra = Json::object();
};

Finding inconclusive(std::vector<std::string> hosts, std::string message);

struct Run {
  std::string started;  // ISO 8601, UTC
  double seconds = 0;
  int ranks = 0;
  std::vector<std::string> hosts;
  std::vector<int> ranks_per_host;  // parallel to `hosts`
  bool complete = true;
  bool strict = false;
  std::string mpi_library;
  std::string mpi_standard;
  std::string mpi_path;
  std::vector<harness::Variant> variants;  // on which jobs were started
  std::string tool_version;
  std::string command;
  std::optional<std::uint64_t> seed;
  // What is needed to repeat the run: "launcher", "binding", "cpu", "kernel", "scheduler_job",
  // "engine_provider", and each MPI setting under the name of its variable.
  std::map<std::string, std::string> environment;
  std::map<std::string, std::string> settings;  // the control variables of MPI_T, on rank 0
  Json extra = Json::object();
};

// In place of one with the same label.
void list_variant(const harness::Variant& variant, Run& run);
std::vector<std::string> forced_algorithms(const Run& run);

struct Report {
  Run run;
  std::vector<CaseResult> cases;
  std::vector<Benchmark> benchmarks;
  std::vector<Finding> findings;
  Json extra = Json::object();
};

// Those that showed in a case, the gravest first. A baseline is none.
std::vector<KnownDefect> defects_in(const Report& report);

enum class Verdict { good = 0, bad = 1, inconclusive = 3 };  // the values are exit codes

Verdict verdict(const Report& report);
std::string_view name(Verdict verdict);
std::string_view name(Severity severity);
bool fails_run(const Finding& finding, bool strict);

// "2 fail", "7 pass": the gravest first.
std::vector<std::string> status_counts(const std::vector<Status>& statuses);

// The verdict and the counts behind it, in one line.
std::string headline(const Report& report);

}  // namespace commtest::report
