#include "core/harness/outcome.hpp"

#include <algorithm>

namespace commtest::harness {

std::string Problem::text() const {
  return subject + ": " + symptom + (example.empty() ? "" : " [" + example + "]");
}

bool Outcome::add(Problem problem) {
  const auto find = [&] {
    return std::ranges::find_if(problems, [&](const Problem& other) {
      return other.gravity == problem.gravity && other.subject == problem.subject &&
             other.symptom == problem.symptom;
    });
  };
  auto same = find();
  if (same == problems.end() && problems.size() >= kMaxProblems) {
    problem.subject = "further checks";
    problem.symptom = "too many different problems to list";
    problem.example.clear();
    same = find();
  }
  if (same == problems.end()) {
    problems.push_back(std::move(problem));
    return true;
  }
  same->ranks.add(problem.ranks);
  same->count += problem.count;
  return false;
}

void Outcome::merge(const Outcome& other) {
  ranks.add(other.ranks);
  checks += other.checks;
  for (const auto& problem : other.problems) add(problem);
  if (unsupported.empty()) unsupported = other.unsupported;
  if (skipped.empty()) skipped = other.skipped;
  notes.insert(other.notes.begin(), other.notes.end());
  for (const auto& [subject, values] : other.uniform) {
    for (const auto& [value, who] : values) uniform[subject][value].add(who);
  }
}

}  // namespace commtest::harness
