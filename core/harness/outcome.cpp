#include "core/harness/outcome.hpp"

#include <algorithm>

namespace commtest::harness {

bool Outcome::add(Problem problem) {
  const auto find = [&] {
    return std::ranges::find_if(problems,
                                [&](const Problem& other) { return other.is_same_as(problem); });
  };
  auto same = find();
  if (same == problems.end() && problems.size() >= kMaxProblems) {
    problem = {.status = problem.status,
               .kind = name(ProblemKind::too_many),
               .subject = "further checks",
               .symptom = "too many different problems to list",
               .ranks = problem.ranks,
               .count = problem.count};
    same = find();
  }
  if (same == problems.end()) {
    problems.push_back(std::move(problem));
    return true;
  }
  return same->absorb(problem);
}

void Outcome::merge(const Outcome& other) {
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
