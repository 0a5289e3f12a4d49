#include "core/harness/expectation.hpp"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "core/harness/trial.hpp"
#include "core/support/json_struct.hpp"
#include "core/support/text.hpp"

namespace commtest::harness {
namespace {

bool any_glob_matches(const std::vector<std::string>& globs, const std::string& text) {
  return std::ranges::any_of(globs, [&](const auto& glob) { return glob_matches(glob, text); });
}

std::set<std::string> values_in(const Problem& problem, const std::string& field) {
  static const std::map<std::string, std::string Problem::*> members = {
      {"kind", &Problem::kind},          {"signal", &Problem::signal},
      {"output", &Problem::output},      {"rule", &Problem::rule},
      {"expected", &Problem::expected},  {"observed", &Problem::observed},
      {"subject", &Problem::subject},    {"symptom", &Problem::symptom},
      {"algorithm", &Problem::algorithm}};
  if (const auto member = members.find(field); member != members.end())
    return {problem.*member->second};
  if (field == "status") return {std::string(name(problem.status))};
  if (field == "text") return {problem.text()};
  if (field == "check") return {problem.check()};
  return problem.values_of(field);
}

bool has_outcome(const Problem& problem, const Matches& outcome) {
  if (!fails_run(problem.status, false) && !outcome.contains("status")) return false;
  return std::ranges::all_of(outcome, [&](const auto& entry) {
    const auto& [field, match] = entry;
    const std::set<std::string> values = values_in(problem, field);
    // One rank that hangs leaves the others in whatever call they had reached.
    return problem.status == Status::timeout && field == kCall
               ? std::ranges::any_of(values, std::cref(match))
               : std::ranges::all_of(values, std::cref(match));
  });
}

bool is_in(const TrialPattern& pattern, const Problem& problem) {
  const auto is_concerned = [&](const std::string& function) {
    return pattern.functions.empty() || pattern.concerns_function(function);
  };
  const auto has_argument = [&](const auto& entry) {
    return std::ranges::all_of(problem.values_of(entry.first), std::cref(entry.second));
  };
  return std::ranges::all_of(problem.values_of(kFunction), is_concerned) &&
         std::ranges::all_of(pattern.arguments, has_argument) &&
         std::ranges::any_of(pattern.outcomes,
                             [&](const Matches& outcome) { return has_outcome(problem, outcome); });
}

auto members_of(auto& one) {
  if constexpr (requires { one.outcomes; }) {
    return std::tie(one.cases, one.functions, one.arguments, one.outcomes, one.ends_job);
  } else {
    return std::tie(one.id, one.trials, one.min_ranks, one.max_ranks, one.min_hosts,
                    one.min_ranks_per_host);
  }
}

template <class Struct>
void read_members(const Json& json, Struct& one) {
  std::size_t index = 0;
  std::apply([&](auto&... member) { (json.at(index++).get_to(member), ...); }, members_of(one));
}

}  // namespace

Match Match::exactly(const std::set<std::string>& values) {
  Match match;
  for (const std::string& value : values) {
    std::string& glob = match.globs.emplace_back();
    for (const char letter : value) {
      if (std::string_view("*?[\\").find(letter) != std::string_view::npos) glob += '\\';
      glob += letter;
    }
  }
  return match;
}

bool Match::operator()(const std::string& value) const {
  bool holds = (globs.empty() || any_glob_matches(globs, value)) && (!regex || regex(value));
  if (holds && (from || to)) {
    std::int64_t number = 0;
    const char* const end = value.data() + value.size();
    holds = !value.empty() && std::from_chars(value.data(), end, number).ptr == end &&
            number >= from.value_or(number) && number <= to.value_or(number);
  }
  return holds != is_negated;
}

bool allows(const std::vector<Matches>& outcomes, ProblemKind kind) {
  return std::ranges::any_of(outcomes, [&](const Matches& outcome) {
    return outcome.contains("kind") && outcome.at("kind")(std::string(name(kind)));
  });
}

bool has_regex(const Matches& matches) {
  return std::ranges::any_of(matches, [](const auto& entry) { return bool(entry.second.regex); });
}

bool TrialPattern::concerns(const std::string& case_id) const {
  return any_glob_matches(cases, case_id);
}

bool TrialPattern::concerns_function(const std::string& function) const {
  return !function.empty() &&
         (any_glob_matches(functions, function) ||
          (function.ends_with("_c") &&
           any_glob_matches(functions, function.substr(0, function.size() - 2))));
}

bool TrialPattern::fits(const Arguments& given) const {
  return std::ranges::all_of(arguments, [&](const auto& entry) {
    const auto value = given.find(entry.first);
    return entry.second(value == given.end() ? "" : value->second);
  });
}

const std::vector<std::string>& outcome_fields() {
  static const std::vector<std::string> fields = {
      "kind", "status",   kCall,      kStep,     kStart,    "signal", "output",
      "rule", "expected", "observed", "subject", "symptom", "text"};
  return fields;
}

bool Expectation::shows_in(JobSize job) const {
  return shows_at(job.ranks) && job.hosts >= min_hosts &&
         job.ranks > static_cast<long long>(min_ranks_per_host - 1) * job.hosts;
}

bool Expectation::concerns(const std::string& case_id) const {
  return std::ranges::any_of(trials, [&](const auto& one) { return one.concerns(case_id); });
}

bool Expectation::covers(const std::string& case_id, const Problem& problem) const {
  return std::ranges::any_of(
      trials, [&](const auto& one) { return one.concerns(case_id) && is_in(one, problem); });
}

// These travel on a command line, so they are arrays and not objects.
void to_json(Json& json, const Match& match) {
  json = match.globs;
  if (match.from || match.to || match.is_negated)
    json = Json::array({json, match.from, match.to, match.is_negated});
}

void from_json(const Json& json, Match& match) {
  if (json.empty() || json.front().is_string()) {
    json.get_to(match.globs);
    return;
  }
  json.at(0).get_to(match.globs);
  match.from = json.at(1).get<std::optional<std::int64_t>>();
  match.to = json.at(2).get<std::optional<std::int64_t>>();
  json.at(3).get_to(match.is_negated);
}

void to_json(Json& json, const TrialPattern& value) { json = members_of(value); }
void from_json(const Json& json, TrialPattern& value) { read_members(json, value); }
void to_json(Json& json, const Expectation& value) { json = members_of(value); }
void from_json(const Json& json, Expectation& value) { read_members(json, value); }

}  // namespace commtest::harness
