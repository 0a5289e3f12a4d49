#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/harness/problem.hpp"

// What is expected to go wrong, whether a record, a user's file, a baseline or the other side of a
// comparison says so. docs/known-issues.md describes the fields.
namespace commtest::harness {

// A test of one value. Each part that is given must hold.
struct Match {
  std::vector<std::string> globs;  // any of them
  std::optional<std::int64_t> from;
  std::optional<std::int64_t> to;
  std::function<bool(const std::string&)> regex;  // it does not travel to workers
  bool is_negated = false;

  static Match exactly(const std::set<std::string>& values);
  bool operator()(const std::string& value) const;
};
using Matches = std::map<std::string, Match>;

bool has_regex(const Matches& matches);

// Whether one of the outcomes names this kind of problem.
bool allows(const std::vector<Matches>& outcomes, ProblemKind kind);

// Some trials, and what may come of them.
struct TrialPattern {
  std::vector<std::string> cases;  // globs
  // Globs, each of which takes in the large-count form. With none, it is about whole cases.
  std::vector<std::string> functions;
  Matches arguments;
  std::vector<Matches> outcomes;  // by the names of outcome_fields(); a problem must fit one
  bool ends_job = false;          // an outcome is a crash or a hang

  bool concerns(const std::string& case_id) const;
  bool concerns_function(const std::string& function) const;
  bool fits(const Arguments& given) const;
  // Such trials run in no job but their witnesses'.
  bool is_held() const { return ends_job && !functions.empty(); }
};

const std::vector<std::string>& outcome_fields();

struct JobSize {
  int ranks = 0;
  int hosts = 0;
};

struct Expectation {
  std::string id;
  std::vector<TrialPattern> trials;
  int min_ranks = 1;
  int max_ranks = std::numeric_limits<int>::max();
  int min_hosts = 1;
  int min_ranks_per_host = 1;

  bool shows_at(int ranks) const { return ranks >= min_ranks && ranks <= max_ranks; }
  bool shows_in(JobSize job) const;
  bool concerns(const std::string& case_id) const;

  // The one place that decides whether a problem is known: every sighting in it must fit.
  bool covers(const std::string& case_id, const Problem& problem) const;
};

COMMTEST_DECLARE_JSON(TrialPattern);
COMMTEST_DECLARE_JSON(Expectation);

}  // namespace commtest::harness
