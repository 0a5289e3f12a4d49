#include "core/known/fields.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/text.hpp"

namespace commtest::known {
namespace {

constexpr double kDefaultRate = 0.5;

std::optional<Version> read_version(JsonFields& range, const char* key) {
  if (!range.offers(key)) return std::nullopt;
  Version numbers = version_numbers(range.required<std::string>(key));
  if (numbers.empty()) throw range.error(key, "expected a version such as \"5.0.11\"");
  return numbers;
}

void read_rate(JsonFields& entry, Issue& issue) {
  entry.optional("intermittent", issue.defect.intermittent);
  if (issue.defect.intermittent) issue.max_rate = kDefaultRate;
  if (!entry.offers("max_rate")) return;
  issue.max_rate = entry.required<double>("max_rate");
  if (!issue.defect.intermittent) throw entry.error("max_rate", "only for an intermittent entry");
  if (issue.max_rate <= 0 || issue.max_rate > 1)
    throw entry.error("max_rate", "must be above 0 and at most 1");
}

}  // namespace

std::string read_text(JsonFields& fields, const char* key) {
  auto text = fields.required<std::string>(key);
  if (text.empty()) throw fields.error(key, "this must not be empty");
  return text;
}

std::vector<std::string> read_one_or_many(JsonFields& fields, const char* key) {
  if (!fields.field(key).is_array()) return {read_text(fields, key)};
  auto texts = fields.required<std::vector<std::string>>(key);
  if (texts.empty()) throw fields.error(key, "this must not be empty");
  return texts;
}

void require_among(const std::vector<std::string>& words, const std::vector<std::string>& choices,
                   const JsonFields& fields, const char* key) {
  for (const std::string& word : words) {
    if (std::ranges::count(choices, word) == 0)
      throw fields.error(key,
                         fmt::format("unknown {} \"{}\"; {}", key, word, suggest(word, choices)));
  }
}

const std::vector<std::string>& kind_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (int kind = 0; kind <= static_cast<int>(ProblemKind::hang); ++kind)
      all.push_back(name(static_cast<ProblemKind>(kind)));
    return all;
  }();
  return names;
}

Releases read_range(std::string library, JsonFields& range) {
  Releases releases{.library = std::move(library),
                    .from = read_version(range, "from"),
                    .to = read_version(range, "to")};
  if (releases.from && releases.to && *releases.from > *releases.to)
    throw range.error("to", "older than \"from\"");
  return releases;
}

Issue read_common_keys(JsonFields& entry) {
  Issue issue;
  harness::Expectation& expected = issue.expected;
  expected.id = issue.defect.id = read_text(entry, "id");
  issue.defect.reason = read_text(entry, "reason");
  entry.optional("link", issue.defect.link);
  if (entry.offers("ranks")) {
    JsonFields ranks = entry.object("ranks");
    ranks.optional("from", expected.min_ranks);
    ranks.optional("to", expected.max_ranks);
    ranks.reject_unread();
    if (expected.min_ranks > expected.max_ranks) throw ranks.error("to", "less than \"from\"");
  }
  if (entry.offers("algorithm")) issue.algorithms = read_one_or_many(entry, "algorithm");
  COMMTEST_JSON_READ(entry, expected, min_hosts, min_ranks_per_host);
  read_rate(entry, issue);
  if (entry.offers("deadline_seconds")) {
    issue.deadline_seconds = entry.required<double>("deadline_seconds");
    if (*issue.deadline_seconds <= 0) throw entry.error("deadline_seconds", "must be above 0");
  }
  return issue;
}

bool may_end_job(const std::vector<harness::Matches>& outcomes) {
  return allows(outcomes, ProblemKind::crash) || allows(outcomes, ProblemKind::hang);
}

}  // namespace commtest::known
