#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/harness/expectation.hpp"
#include "core/harness/library.hpp"
#include "core/report/model.hpp"

// The record of a defect, as docs/known-issues.md describes it, or the problems of a baseline.
namespace commtest::known {

using Version = std::vector<int>;

// The leading numbers, so "5.1.0rc2" is 5.1. Trailing zeros go, so that 4.1 equals 4.1.0.
Version version_numbers(std::string_view text);

struct Releases {
  std::string library;
  std::vector<std::string> seen;
  std::vector<std::string> fixed;  // the first release of each series that is free of it
  std::optional<Version> from;
  std::optional<Version> to;
  std::vector<std::string> algorithms;  // as in Issue, for this library alone
  std::optional<bool> is_standard_abi;  // if it shows through only one of a release's two ABIs
};

// A setting under which the defect was measured to go, while nothing else went wrong.
struct Workaround {
  std::string library;
  std::map<std::string, std::string> variables;
  std::string effect;
  std::map<std::string, bool> works;  // on each release that it was tried on

  // It worked on this release, or on the nearest ones that were tried before and after it.
  bool works_on(const Version& version) const;
};

// What a record means for the library under test.
enum class Standing { holds, fixed, foreign };

// What is known of a job before it starts.
struct PlannedJob {
  std::vector<std::string> forced_algorithms;
  std::optional<int> ranks;
  bool uses_one_host = false;
};

struct Issue {
  harness::Expectation expected;
  report::KnownDefect defect;
  std::string details;     // what the defect's `reason` is too short for
  std::string program;     // the name of its C file
  std::string no_program;  // or why it has none
  std::vector<Releases> releases;
  std::vector<Workaround> workarounds;
  std::vector<std::string> algorithms;     // globs; if there are any, it needs one of them forced
  double max_rate = 1;                     // the share of a case's runs in which it may show
  std::optional<double> deadline_seconds;  // how long to wait for its hang, if it has one
  Standing standing = Standing::holds;
  bool is_due = true;  // this release should show it, and not merely may

  // Sets `standing`, `is_due`, `algorithms` and the defect's `fixed` and `workaround`.
  void apply_to(const harness::Library& under_test);

  bool shows_under(const std::vector<std::string>& forced_algorithms) const;
  harness::Expectation expected_under(const std::vector<std::string>& forced_algorithms) const;
  bool may_show_in(const PlannedJob& job) const;
  // Whether it may end the job of this case, and does not say in which of its trials.
  bool ends_whole_case(const std::string& case_id) const;

  // Whether chance cannot explain that it showed this often.
  bool exceeds_rate(int showings, int runs) const;
  // How many more runs are worth making after one showing: a second in them exceeds the rate.
  int runs_after_showing() const;
};

using Issues = std::vector<Issue>;

// The first of those with this standing that covers the problem, or null.
const Issue* issue_for(const Issues& issues, const std::string& case_id,
                       const harness::Problem& problem, harness::JobSize job,
                       Standing standing = Standing::holds);

const Issue* issue_named(const Issues& issues, const std::string& id);  // one that holds

// Calls apply_to() for each, and sets each defect's `fixed_adds`.
void apply_all(Issues& issues, const harness::Library& under_test);

// Those that an applied record expects of its library, with no algorithm forced.
std::vector<report::KnownDefect> due_defects(const Issues& issues);

// The one that the run tested, as far as its report tells.
harness::Library library_of(const report::Run& run);

// Takes from the applied records what a report of an older release does not say of its defects.
void complete_defects(const Issues& records, report::Report& report);

}  // namespace commtest::known
