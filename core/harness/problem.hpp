#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/harness/status.hpp"
#include "core/support/json_fwd.hpp"
#include "core/support/rank_set.hpp"

namespace commtest::harness {

// In what way something was wrong. docs/report-format.md says what each stands for.
enum class ProblemKind {
  wrong_value,
  wrong_signedness,
  wrong_tie,
  wrong_order,
  unwritten,
  ignored_operand,
  stray_write,
  wrong_error,
  wrong_handle,
  wrong_layout,
  missing,
  unexpected,
  missing_callback,
  extra_callback,
  wrong_callback,
  early_completion,
  disagreement,
  too_many,
  setup,
  crash,
  hang,
};

std::string name(ProblemKind kind);  // "wrong-value"

using Arguments = std::map<std::string, std::string>;  // by the names that MPI gives them

// "count=3, root=0", without those that are empty.
std::string listed(const Arguments& arguments);

// The keys of Problem::others that are no arguments.
constexpr const char* kCall = "call";
constexpr const char* kFunction = "function";
constexpr const char* kStep = "step";
constexpr const char* kFurtherValues = "...";

struct Call {
  std::string name;  // "MPI_Allreduce"
  Arguments arguments;
  Arguments trial;  // this and the rest as in Problem
  std::string function;
  std::string step;
};

// The first name of a function in the text, such as MPI_Bcast or HcclGetRankId; empty if none.
std::string function_in(std::string_view text);

// How a check failed.
struct Symptom {
  ProblemKind kind = ProblemKind::wrong_value;
  std::string text;  // the same for all inputs that show one defect
  std::string expected;
  std::string observed;
  std::string example;  // the input that showed it
  std::string output;   // this and `rule` as in Problem
  std::string rule;

  Symptom about(std::string its_output, std::string its_rule = "") && {
    output = std::move(its_output);
    rule = std::move(its_rule);
    return std::move(*this);
  }
};

// The values are the text: "expected 1, observed 7".
Symptom mismatch(ProblemKind kind, std::string expected, std::string observed);

// The values are only an example, "element 3: expected 1, observed 7", of what `text` says.
Symptom shown_by(ProblemKind kind, std::string text, std::string_view place, std::string expected,
                 std::string observed);

// Sightings that agree in all but their trials, values and ranks are one problem. Its call, values
// and example are those of the first.
struct Problem {
  Status status = Status::fail;  // warn, fail, error, crash or timeout
  std::string kind;              // a ProblemKind's name; a later release's report may have others
  std::string call;
  Arguments arguments;
  std::string function;  // of its trial; empty in a case that is one trial as a whole
  std::string step;      // a TrialStep's name
  std::string signal;    // of a crash: "SIGSEGV", or kExited or kVanished
  std::string output;    // what was wrong, where a call has several results: "recvbuf", "extent"
  std::string rule;      // what the wrong data is, where the kind does not tell: "earlier-start"
  std::string expected;
  std::string observed;
  std::string subject;  // what was judged; empty for a job that stopped short
  std::string symptom;
  std::string example;
  RankSet ranks;
  std::int64_t count = 1;
  // What the others had in place of the first one's call, function, step or arguments. Past a
  // limit, kFurtherValues stands for the rest.
  std::map<std::string, std::set<std::string>> others;
  // For a problem of a sweep: what its suite needs to make the same calls again. It is for `repro`
  // alone, and tells no two problems apart.
  Arguments trial;

  std::string known_issue;  // the id of the record that describes it

  // The driver adds these.
  std::vector<std::string> hosts;
  std::string variant;        // its label
  std::string regression_of;  // the id of a record that fits, but whose defect this release fixed
  std::string as_in;          // the id of one that fits, but is of other libraries
  std::string algorithm;      // the name of the forced one under which it showed
  std::string forced_by;      // the settings that force that, as assignments for a shell
  std::string avoided_by;     // those that force another, which showed no problem

  static constexpr const char* kExited = "exit";
  static constexpr const char* kVanished = "none";  // as by SIGKILL, which no handler sees

  static Problem of(Status status, Call call, std::string subject, Symptom symptom, RankSet ranks);

  bool is_same_as(const Problem& other) const;
  // Adds the ranks, the count and the values of one more sighting. Returns whether a value is new.
  bool absorb(const Problem& other);
  // All that it had for this key of `others`; "" where it had none.
  std::set<std::string> values_of(const std::string& field) const;

  // "subject: symptom [example]". Stored known issues match against it, so it must not change.
  std::string text() const;
  // The same without what differs between runs: inputs, ranks and addresses.
  std::string check() const;
  bool ended_job() const { return status >= Status::timeout; }
};

// With "0x..." for each address.
std::string without_addresses(std::string text);

COMMTEST_DECLARE_JSON(Problem);
COMMTEST_DECLARE_JSON(Status);

}  // namespace commtest::harness

namespace commtest {

using harness::ProblemKind;  // every check names one

}  // namespace commtest
