#include "core/harness/outcome.hpp"

#include <algorithm>
#include <utility>

namespace commtest::harness {

bool Outcome::add(Problem problem) {
  const auto find = [&] {
    return std::ranges::find_if(problems,
                                [&](const Problem& other) { return other.is_same_as(problem); });
  };
  auto same = find();
  // Known ones have their own limit, so that they crowd out no new one.
  const auto is_as_known = [&](const Problem& other) {
    return other.known_issue == problem.known_issue;
  };
  if (same == problems.end() &&
      std::cmp_greater_equal(std::ranges::count_if(problems, is_as_known), kMaxProblems)) {
    problem = {.status = problem.status,
               .kind = name(ProblemKind::too_many),
               .subject = "further checks",
               .symptom = "too many different problems to list",
               .ranks = problem.ranks,
               .count = problem.count,
               .known_issue = problem.known_issue};
    same = find();
  }
  if (same == problems.end()) {
    problems.push_back(std::move(problem));
    return true;
  }
  return same->absorb(problem);
}

void Outcome::leave(std::int64_t count, const std::string& defect) {
  (defect.empty() ? trials.not_reached : trials.blocked) += count;
  if (!defect.empty()) blocked_by.insert(defect);
}

void Outcome::merge(const Outcome& other) {
  trials.add(other.trials);
  blocked_by.insert(other.blocked_by.begin(), other.blocked_by.end());
  for (const auto& [defect, functions] : other.held) {
    for (const auto& [function, count] : functions) held[defect][function] += count;
  }
  ranks.add(other.ranks);
  checks += other.checks;
  for (const auto& problem : other.problems) add(problem);
  if (unsupported.empty()) unsupported = other.unsupported;
  if (skipped.empty()) skipped = other.skipped;
  notes.insert(other.notes.begin(), other.notes.end());
  for (const auto& [subject, theirs] : other.uniform) {
    Uniform& ours = uniform.try_emplace(subject, Uniform{theirs.call}).first->second;
    for (const auto& [value, who] : theirs.ranks_by_value) ours.ranks_by_value[value].add(who);
  }
}

}  // namespace commtest::harness
