#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <functional>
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
  // A program can meet it if it uses one of the functions, and a function or a predefined handle of
  // each list in `also_uses`.
  std::vector<std::string> functions;
  std::vector<std::vector<std::string>> also_uses;
  std::string fixed;   // the nearest later release that was measured to be free of it, if any
  int fixed_adds = 0;  // how many defects on record that release has, and this one lacks
  std::map<std::string, std::string> workaround;  // variables
  std::string workaround_effect;                  // what else they change
  std::optional<bool> touches_program;            // with --program

  bool operator==(const KnownDefect& other) const { return id == other.id; }
};

const std::vector<std::string>& impact_names();  // the gravest first
constexpr const char* kWrongData = "wrong-data";

// Its impact's place in impact_names(), or the place after them.
std::size_t gravity_rank(const KnownDefect& defect);

// A file that --program named.
struct CheckedProgram {
  std::string path;
  std::string cannot_tell;       // why its calls are not known; empty if they are
  int functions = 0;             // of MPI, that it and its libraries call
  int libraries = 0;             // that were read with it
  bool opens_libraries = false;  // at run time; those were not read
};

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

// The part of a report that `track` adds.
constexpr const char* kNight = "night";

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
  // Suites that tested commtest's own code, and say nothing of the library.
  std::vector<std::string> self_tested;
  int unselected_cases = 0;  // that --suite and --filter left out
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
  std::vector<CheckedProgram> programs;
  // The ids of defects on record that those can meet, and that did not show in this run.
  std::vector<std::string> further_defects;
  Json extra = Json::object();
};

// Those that showed in a case, the gravest first. A baseline is none.
std::vector<KnownDefect> defects_in(const Report& report);
// Visits each case's copy of each.
void change_defects(Report& report, const std::function<void(KnownDefect&)>& change);

bool is_self_test(const CaseResult& result, const Run& run);
// Whether it ran, to whatever end.
constexpr bool was_tested(Status status) {
  return status >= Status::pass && status != Status::not_run;
}

enum class Verdict { good = 0, bad = 1, inconclusive = 3 };  // the values are exit codes

Verdict verdict(const Report& report);
std::string_view name(Verdict verdict);
std::string_view name(Severity severity);
bool fails_run(const Finding& finding, bool strict);

// "2 fail", "7 pass": the gravest first.
std::vector<std::string> status_counts(const std::vector<Status>& statuses);

// How a report is to look: a run that passes is no good news while it shows wrong data.
enum class Tone { good, warn, bad };
Tone tone_of(const Report& report);

// The verdict and the counts behind it, in one line.
std::string headline(const Report& report);

// "Open MPI 5.0.11 (/usr/lib/libmpi.so.40), 4 ranks on 1 host, 20.1 s"; empty if no job ran.
std::string job_text(const Run& run);

}  // namespace commtest::report
