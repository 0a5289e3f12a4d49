#include "core/known/baseline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/report/failures.hpp"
#include "core/support/errors.hpp"
#include "core/support/text.hpp"

namespace commtest::known {
namespace {

using harness::Match;
using harness::Matches;
using harness::Problem;
using report::Status;

// The case ran to its end, so that what it did not find is absent.
bool was_finished(const report::CaseResult& result) {
  const Status status = result.raw_status.value_or(result.status);
  return result.trials.blocked + result.trials.not_reached == 0 &&
         (status == Status::pass || status == Status::warn || status == Status::fail);
}

bool answers_otherwise(const Problem& one, const Problem& other) {
  return one.call == other.call && one.arguments == other.arguments &&
         one.expected == other.expected &&
         harness::without_addresses(one.observed) != harness::without_addresses(other.observed);
}

Match same_but_for_addresses(const std::string& value) {
  constexpr std::string_view kAddress = "0x...";
  Match match = Match::exactly({harness::without_addresses(value)});
  std::string& glob = match.globs.front();
  for (std::size_t at = 0; (at = glob.find(kAddress)) != std::string::npos;)
    glob.replace(at, kAddress.size(), "0x*");
  return match;
}

// A field that the earlier problem lacks is left open.
Matches fields_of(const Problem& problem, bool same_size) {
  Matches outcome = {{"status", Match::exactly({std::string(name(problem.status))})},
                     {"algorithm", Match::exactly({problem.algorithm})}};
  const auto pin = [&](const std::string& field, const std::set<std::string>& values) {
    const auto is_number = [](const std::string& value) {
      return !value.empty() && std::ranges::none_of(value, isalpha);
    };
    if (!values.contains(harness::kFurtherValues) &&
        (same_size || std::ranges::none_of(values, is_number)))
      outcome[field] = Match::exactly(values);
  };
  for (const auto& [field, value] :
       {std::pair("signal", problem.signal), std::pair("output", problem.output),
        std::pair("kind", problem.kind == report::kUnclassified ? "" : problem.kind)}) {
    if (!value.empty()) pin(field, {value});
  }
  if (!problem.ended_job() && !problem.symptom.empty())
    outcome["check"] = Match::exactly({problem.check()});
  if (!problem.call.empty()) pin(harness::kCall, problem.values_of(harness::kCall));
  if (!problem.function.empty()) pin(harness::kFunction, problem.values_of(harness::kFunction));
  // How far a rank gets before a hang stops it is chance.
  if (!problem.step.empty() && problem.status != Status::timeout)
    pin(harness::kStep, problem.values_of(harness::kStep));
  for (const auto& argument : problem.arguments)
    pin(argument.first, problem.values_of(argument.first));
  return outcome;
}

}  // namespace

void EarlierProblems::add(const Problem& problem, bool answer_varies) {
  // Two crashes are no reason to expect one with the arguments of both.
  const std::string key = report::signature_of(problem) + problem.kind + problem.output +
                          (problem.ended_job() ? harness::listed(problem.arguments) : "");
  const auto [place, is_new] = entries_.try_emplace(key, Entry{problem, answer_varies});
  if (is_new) return;
  Entry& entry = place->second;
  entry.answer_varies |= answer_varies || answers_otherwise(entry.problem, problem);
  entry.problem.absorb(problem);
}

void EarlierProblems::add(const EarlierProblems& other) {
  for (const auto& [key, entry] : other.entries_) add(entry.problem, entry.answer_varies);
}

std::vector<Problem> EarlierProblems::all() const {
  std::vector<Problem> problems;
  problems.reserve(entries_.size());
  for (const auto& entry : entries_) problems.push_back(entry.second.problem);
  return problems;
}

harness::Expectation EarlierProblems::expectation(const std::string& case_id,
                                                  bool same_size) const {
  harness::TrialPattern pattern = {.cases = Match::exactly({case_id}).globs};
  for (const auto& [key, entry] : entries_) {
    const Problem& problem = entry.problem;
    Matches outcome = fields_of(problem, same_size);
    if (same_size && !entry.answer_varies && !problem.ended_job() && !problem.observed.empty()) {
      Matches with_other_input = outcome;
      with_other_input["expected"] = same_but_for_addresses(problem.expected);
      with_other_input["expected"].is_negated = true;
      pattern.outcomes.push_back(std::move(with_other_input));
      outcome["observed"] = same_but_for_addresses(problem.observed);
    }
    pattern.outcomes.push_back(std::move(outcome));
  }
  return {report::kBaselineIssue, {std::move(pattern)}};
}

void Baseline::add(const report::Report& report, const std::string& path) {
  const auto has_run = [](const report::CaseResult& result) {
    return result.status != Status::not_run;
  };
  if (std::ranges::none_of(report.cases, has_run))
    throw UsageError(fmt::format("the baseline {} holds no result of any case", path));
  if (ranks_ != 0 && ranks_ != report.run.ranks) {
    throw UsageError(fmt::format("the baseline {} ran on {}, and the one before it on {}", path,
                                 counted(report.run.ranks, "rank"), ranks_));
  }
  library_ = report.run.mpi_library;
  add(report);
}

void Baseline::add(const report::Report& report) {
  ranks_ = report.run.ranks;
  for (const report::CaseResult& result : report.cases) {
    for (const Problem& problem : report::failures_of(result)) cases_[result.id].add(problem);
  }
}

Issues Baseline::issues() const {
  if (cases_.empty()) return {};
  Issues all;
  for (const auto& [from, to] : {std::pair(ranks_, ranks_), std::pair(0, ranks_ - 1),
                                 std::pair(ranks_ + 1, std::numeric_limits<int>::max())}) {
    Issue& issue = all.emplace_back(
        Issue{.expected = {.id = report::kBaselineIssue, .min_ranks = from, .max_ranks = to},
              .defect = {report::kBaselineIssue, "The baseline has this problem too."},
              .is_due = false});
    for (const auto& [id, problems] : cases_)
      issue.expected.trials.push_back(problems.expectation(id, from == ranks_).trials.front());
  }
  return all;
}

std::vector<report::Finding> Baseline::findings(const report::Report& report) const {
  std::vector<report::Finding> found;
  if (!library_.empty() && (library_ != report.run.mpi_library || ranks_ != report.run.ranks)) {
    found.push_back(
        {report::Severity::info,
         "baseline-differs",
         {},
         fmt::format("the baseline is of {} on {}", library_, counted(ranks_, "rank"))});
  }
  const std::vector<std::string> forced = report::forced_algorithms(report.run);
  for (const report::CaseResult& result : report.cases) {
    const auto earlier = cases_.find(result.id);
    if (earlier == cases_.end() || !was_finished(result)) continue;
    std::set<std::string> gone;
    for (const Problem& problem : earlier->second.all()) {
      if (problem.algorithm.empty() || std::ranges::count(forced, problem.algorithm) > 0)
        gone.insert(report::signature_of(problem));
    }
    for (const Problem& problem : report::failures_of(result))
      gone.erase(report::signature_of(problem));
    if (gone.empty()) continue;
    found.push_back({report::Severity::info,
                     report::kFixed,
                     {},
                     fmt::format("{} no longer shows\n{}", result.id, fmt::join(gone, "\n")),
                     {{"case", result.id}}});
  }
  return found;
}

}  // namespace commtest::known
