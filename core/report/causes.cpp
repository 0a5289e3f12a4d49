#include "core/report/causes.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "core/support/text.hpp"

namespace commtest::report {
namespace {

// What problems may have in common. In a tie the narrower one wins, which has the lower `breadth`.
struct Trait {
  int breadth = 0;
  std::string common;
  std::string text;

  auto operator<=>(const Trait&) const = default;
};

struct Sighting {
  const CaseResult* result;
  const harness::Problem* problem;
  std::vector<Trait> traits;
};

// "MPI_Bcast" for MPI_Ibcast_c and MPI_Bcast_init.
std::string blocking_form(std::string function) {
  for (const std::string_view suffix : {"_c", "_init"}) {
    if (function.ends_with(suffix)) function.resize(function.size() - suffix.size());
  }
  constexpr std::size_t kPrefix = 4;
  if (glob_matches("MPI_I[a-z]*", function) && !matches_any(function, {"MPI_In[fit]*", "MPI_Is_*"}))
    function.replace(kPrefix, 2, 1, static_cast<char>(std::toupper(function[kPrefix + 1])));
  return function;
}

// "dup" and "hvector" for the datatype "dup(hvector(2, 1, 12, MPI_INT))".
std::set<std::string> constructors_in(const std::string& datatype) {
  std::set<std::string> names;
  for (auto end = datatype.find('('); end != std::string::npos; end = datatype.find('(', end + 1)) {
    const std::size_t start = end == 0 ? 0 : datatype.find_last_of(" ({", end - 1) + 1;
    names.insert(datatype.substr(start, end - start));
  }
  return names;
}

std::vector<Trait> traits_of(const harness::Problem& problem) {
  if (!problem.algorithm.empty()) return {{0, "under " + problem.algorithm}};
  std::vector<Trait> traits;
  const auto add = [&](int breadth, const char* lead, const std::string& name) {
    if (!name.empty()) traits.push_back({breadth, lead + name});
  };
  add(0, "in ", problem.call);
  add(1, "in the forms of ", blocking_form(problem.call));
  for (const char* argument : {"datatype", "op"}) {
    if (problem.arguments.contains(argument)) add(2, "with ", problem.arguments.at(argument));
  }
  if (problem.arguments.contains("datatype")) {
    for (const std::string& name : constructors_in(problem.arguments.at("datatype")))
      add(3, "with datatypes built by ", name);
  }
  if (traits.empty()) traits.push_back({0, "", problem.subject + problem.symptom});
  return traits;
}

// By the cases that have it, then the problems.
Trait commonest_trait(const std::vector<Sighting>& sightings) {
  std::map<Trait, std::multiset<const CaseResult*>> seen;
  for (const Sighting& sighting : sightings) {
    for (const Trait& trait : sighting.traits) seen[trait].insert(sighting.result);
  }
  const auto weight = [](const auto& entry) {
    const auto& cases = entry.second;
    return std::pair(std::set(cases.begin(), cases.end()).size(), cases.size());
  };
  return std::ranges::max_element(seen, {}, weight)->first;
}

// What breaks mostly the cases of an earlier cause is taken for another face of that.
void add_cause(Cause cause, std::vector<Cause>& causes) {
  for (Cause& wider : causes) {
    std::vector<const CaseResult*> own = cause.cases;
    std::erase_if(own,
                  [&](const CaseResult* one) { return std::ranges::count(wider.cases, one) > 0; });
    if (wider.example->algorithm != cause.example->algorithm ||
        2 * own.size() >= cause.cases.size())
      continue;
    wider.other_problems += cause.problems;
    wider.cases.insert(wider.cases.end(), own.begin(), own.end());
    return;
  }
  causes.push_back(std::move(cause));
}

}  // namespace

bool is_new(const harness::Problem& problem) {
  return fails_run(problem.status, false) && problem.known_issue.empty();
}

std::vector<Cause> causes_in(const std::vector<const CaseResult*>& cases) {
  std::vector<Sighting> left;
  for (const CaseResult* result : cases) {
    for (const harness::Problem& problem : result->problems) {
      if (is_new(problem)) left.push_back({result, &problem, traits_of(problem)});
    }
  }
  std::vector<Cause> causes;
  while (!left.empty()) {
    const Trait trait = commonest_trait(left);
    const auto has_trait = [&](const Sighting& sighting) {
      return std::ranges::count(sighting.traits, trait) > 0;
    };
    Cause cause = {trait.common};
    for (const Sighting& sighting : left) {
      if (!has_trait(sighting)) continue;
      if (cause.problems++ == 0) cause.example = sighting.problem;
      if (cause.cases.empty() || cause.cases.back() != sighting.result)
        cause.cases.push_back(sighting.result);
    }
    std::erase_if(left, has_trait);
    add_cause(std::move(cause), causes);
  }
  std::ranges::stable_sort(causes, std::greater(),
                           [](const Cause& cause) { return cause.example->status; });
  return causes;
}

}  // namespace commtest::report
