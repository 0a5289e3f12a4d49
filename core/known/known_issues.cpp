#include "core/known/known_issues.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/harness/trial.hpp"
#include "core/known/fields.hpp"
#include "core/known/migration.hpp"
#include "core/support/embedded.hpp"
#include "core/support/files.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/json_file.hpp"

namespace commtest::known {
namespace {

using harness::Match;
using harness::Matches;

constexpr std::size_t kMaxFileBytes = 16 * kMiB;
constexpr int kVersion = 2;
constexpr double kSecondsForKnownHang = 0.5;

const EmbeddedFile kBuiltIn[] = {
#include "known_issues.inc"
};
const EmbeddedFile kWorkarounds[] = {
#include "workarounds.inc"
};

std::vector<std::string> read_versions(JsonFields& range, const char* key) {
  if (!range.offers(key)) return {};
  std::vector<std::string> texts = read_one_or_many(range, key);
  for (const std::string& text : texts) {
    if (version_numbers(text).empty())
      throw range.error(key, "expected versions such as \"5.0.11\"");
  }
  return texts;
}

std::vector<Releases> read_releases(JsonFields& entry) {
  JsonFields libraries = entry.object("libraries");
  std::vector<Releases> all;
  for (const auto& item : entry.field("libraries").items()) {
    JsonFields range = libraries.object(item.key().c_str());
    Releases& releases = all.emplace_back(read_range(item.key(), range));
    releases.seen = read_versions(range, "seen");
    releases.fixed = read_versions(range, "fixed");
    if (range.offers("algorithm")) releases.algorithms = read_one_or_many(range, "algorithm");
    if (range.offers("abi")) {
      const std::string abi = read_text(range, "abi");
      require_among({abi}, {harness::kStandardAbi, "native"}, range, "abi");
      releases.is_standard_abi = abi == harness::kStandardAbi;
    }
    range.reject_unread();
  }
  if (all.empty()) throw entry.error("libraries", "this must not be empty");
  return all;
}

Match read_match(JsonFields& fields, const char* key, RegexReader& regexes) {
  const Json& value = fields.field(key);
  if (value.is_number()) return {{std::to_string(fields.required<std::int64_t>(key))}};
  if (value.is_string()) return {{value.get<std::string>()}};
  if (!value.is_object()) return {read_one_or_many(fields, key)};
  JsonFields test = fields.object(key);
  Match match;
  if (test.offers("not")) {
    match = read_match(test, "not", regexes);
    match.is_negated = !match.is_negated;
  } else {
    if (test.offers("from")) match.from = test.required<std::int64_t>("from");
    if (test.offers("to")) match.to = test.required<std::int64_t>("to");
    if (test.offers("regex")) match.regex = regexes.read(test, "regex", RegexReader::Extent::whole);
  }
  test.reject_unread();
  if (value.empty()) throw fields.error(key, "this must not be empty");
  return match;
}

Matches read_outcome(JsonFields& fields, RegexReader& regexes) {
  Matches outcome;
  require_among(read_one_or_many(fields, "kind"), kind_names(), fields, "kind");
  for (const std::string& field : harness::outcome_fields()) {
    if (fields.offers(field.c_str())) outcome[field] = read_match(fields, field.c_str(), regexes);
  }
  if (outcome.contains(harness::kStep))
    require_among(outcome[harness::kStep].globs, harness::step_names(), fields, harness::kStep);
  fields.reject_unread();
  return outcome;
}

harness::TrialPattern read_pattern(JsonFields& fields, RegexReader& regexes) {
  harness::TrialPattern pattern = {.cases = read_one_or_many(fields, "case")};
  if (fields.offers("function")) pattern.functions = read_one_or_many(fields, "function");
  if (fields.offers("arguments")) {
    JsonFields arguments = fields.object("arguments");
    for (const auto& item : fields.field("arguments").items())
      pattern.arguments[item.key()] = read_match(arguments, item.key().c_str(), regexes);
  }
  for (JsonFields& outcome : fields.objects("outcomes"))
    pattern.outcomes.push_back(read_outcome(outcome, regexes));
  fields.reject_unread();
  if (pattern.outcomes.empty()) throw fields.error("outcomes", "this must not be empty");
  pattern.ends_job = may_end_job(pattern.outcomes);
  if (pattern.is_held() && has_regex(pattern.arguments))
    throw fields.error("arguments", "those of a crash or a hang take globs and ranges, no regex");
  return pattern;
}

Issue read_issue(JsonFields& entry, RegexReader& regexes) {
  Issue issue = read_common_keys(entry);
  report::KnownDefect& defect = issue.defect;
  defect.impact = read_text(entry, "impact");
  require_among({defect.impact}, report::impact_names(), entry, "impact");
  defect.functions = read_one_or_many(entry, "functions");
  COMMTEST_JSON_READ(entry, defect, also_uses, workaround);
  if (std::ranges::any_of(defect.also_uses, [](const auto& names) { return names.empty(); }))
    throw entry.error("also_uses", "a list in it is empty");
  COMMTEST_JSON_READ(entry, issue, details, program, no_program);
  issue.releases = read_releases(entry);
  for (JsonFields& fields : entry.objects("trials")) {
    const auto& pattern = issue.expected.trials.emplace_back(read_pattern(fields, regexes));
    if (allows(pattern.outcomes, ProblemKind::hang) && !issue.deadline_seconds)
      issue.deadline_seconds = kSecondsForKnownHang;
  }
  entry.reject_unread();
  if (issue.expected.trials.empty()) throw entry.error("trials", "this must not be empty");
  return issue;
}

void add_issues(std::string_view text, std::string_view name, Issues& all) {
  std::ranges::move(parse_issues(text, fmt::format("known issues {}", name)),
                    std::back_inserter(all));
}

// From the file that `./dev workarounds` writes.
void add_workarounds(Issues& all) {
  for (const Json& setting : Json::parse(kWorkarounds[0].text)) {
    const std::map<std::string, std::vector<std::string>> avoided = setting.at("avoids");
    for (Issue& issue : all) {
      std::map<std::string, bool> works;
      for (const auto& [release, ids] : avoided)
        works[release] = std::ranges::count(ids, issue.defect.id) > 0;
      if (std::ranges::none_of(works, [](const auto& result) { return result.second; })) continue;
      issue.workarounds.push_back(
          {setting.at("library"), setting.at("variables"), setting.at("effect"), works});
    }
  }
}

}  // namespace

Issues parse_issues(std::string_view text, const std::string& source) {
  const Json document = parse_json(text, source);
  JsonFields fields(document, source);
  fields.expect_format("commtest-known-issues", kVersion);
  const auto read = fields.required<int>("version") == kVersion ? read_issue : migrate_entry;
  fields.skip("$schema");
  fields.field("issues");
  Issues issues;
  RegexReader regexes;
  for (JsonFields& entry : fields.objects("issues")) issues.push_back(read(entry, regexes));
  fields.reject_unread();
  return issues;
}

Issues built_in_issues() {
  Issues all;
  for (const auto& file : kBuiltIn) add_issues(file.text, file.name, all);
  add_workarounds(all);
  return all;
}

Issues load_issues(const std::vector<std::string>& paths) {
  Issues all;
  for (const auto& path : paths)
    add_issues(read_file(path, "known issues", kMaxFileBytes), path, all);
  return all;
}

}  // namespace commtest::known
