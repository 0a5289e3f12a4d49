#include "core/known/known_issues.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/support/embedded.hpp"
#include "core/support/files.hpp"
#include "core/support/json_fields.hpp"
#include "core/support/json_file.hpp"
#include "core/support/text.hpp"

namespace commtest::known {
namespace {

using report::Status;

constexpr std::size_t kMaxFileBytes = 16 * kMiB;
constexpr std::size_t kMaxSymptomBytes = 2000;

constexpr EmbeddedFile kBuiltIn[] = {
#include "known_issues.inc"
};

// The leading numbers, so "5.1.0rc2" is 5.1. Trailing zeros go, so that 4.1 equals 4.1.0.
std::vector<int> version_numbers(std::string_view text) {
  std::vector<int> numbers;
  for (const char *next = text.data(), *end = next + text.size(); next < end; ++next) {
    int number = 0;
    const auto parsed = std::from_chars(next, end, number);
    if (parsed.ec != std::errc()) break;
    numbers.push_back(number);
    next = parsed.ptr;
    if (next == end || *next != '.') break;
  }
  while (numbers.size() > 1 && numbers.back() == 0) numbers.pop_back();
  return numbers;
}

std::vector<int> read_version(JsonFields& range, const char* key) {
  auto numbers = version_numbers(range.required<std::string>(key));
  if (numbers.empty()) throw range.error(key, "expected a version such as \"5.0.11\"");
  return numbers;
}

std::string read_text(JsonFields& entry, const char* key) {
  auto text = entry.required<std::string>(key);
  if (text.empty()) throw entry.error(key, "this must not be empty");
  return text;
}

std::vector<std::string> read_one_or_many(JsonFields& entry, const char* key) {
  if (!entry.field(key).is_array()) return {read_text(entry, key)};
  auto texts = entry.required<std::vector<std::string>>(key);
  if (texts.empty()) throw entry.error(key, "this must not be empty");
  return texts;
}

std::vector<Status> read_statuses(JsonFields& entry) {
  entry.skip("status");
  if (!entry.has("status")) return {Status::fail};
  std::vector<Status> statuses;
  for (const auto& text : read_one_or_many(entry, "status")) {
    const auto status = harness::parse_status(text);
    if (!status || *status < Status::error) {
      throw entry.error("status", fmt::format("\"{}\" is not fail, crash, timeout or error", text));
    }
    statuses.push_back(*status);
  }
  return statuses;
}

std::shared_ptr<regex_t> read_symptom(JsonFields& entry) {
  const std::string pattern = read_text(entry, "symptom");
  if (pattern.size() > kMaxSymptomBytes) {
    throw entry.error("symptom", fmt::format("longer than {} bytes", kMaxSymptomBytes));
  }
  auto regex = std::make_unique<regex_t>();
  if (const int code = regcomp(regex.get(), pattern.c_str(), REG_EXTENDED | REG_NOSUB)) {
    std::array<char, 200> cause{};
    regerror(code, regex.get(), cause.data(), cause.size());
    throw entry.error("symptom", fmt::format("not a regular expression: {}", cause.data()));
  }
  return {regex.release(), [](regex_t* compiled) {
            regfree(compiled);
            delete compiled;
          }};
}

Issue read_issue(JsonFields& entry) {
  Issue issue;
  issue.defect.id = read_text(entry, "id");
  issue.defect.reason = read_text(entry, "reason");
  entry.optional("link", issue.defect.link);
  entry.optional("intermittent", issue.defect.intermittent);
  issue.library = read_text(entry, "library");
  issue.cases = read_one_or_many(entry, "case");
  issue.statuses = read_statuses(entry);
  issue.symptom = read_symptom(entry);

  JsonFields versions = entry.object("versions");
  issue.first_version = read_version(versions, "from");
  issue.last_version = read_version(versions, "to");
  versions.reject_unread();
  if (issue.first_version > issue.last_version) throw versions.error("to", "older than \"from\"");

  entry.skip("ranks");
  if (entry.has("ranks")) {
    JsonFields ranks = entry.object("ranks");
    ranks.optional("from", issue.min_ranks);
    ranks.optional("to", issue.max_ranks);
    ranks.reject_unread();
    if (issue.min_ranks > issue.max_ranks) throw ranks.error("to", "less than \"from\"");
  }
  entry.optional("min_hosts", issue.min_hosts);
  entry.skip("deadline_seconds");
  if (entry.has("deadline_seconds")) {
    issue.deadline_seconds = entry.required<double>("deadline_seconds");
    if (*issue.deadline_seconds <= 0) throw entry.error("deadline_seconds", "must be above 0");
  }
  entry.reject_unread();
  return issue;
}

}  // namespace

bool Issue::concerns(const harness::Library& under_test) const {
  const auto version = version_numbers(under_test.version);
  return strcasecmp(under_test.name.c_str(), library.c_str()) == 0 && version >= first_version &&
         version <= last_version;
}

bool Issue::concerns(const std::string& case_id) const {
  return std::ranges::any_of(cases, [&](const auto& glob) { return glob_matches(glob, case_id); });
}

bool Issue::describes(const harness::Problem& problem) const {
  return std::ranges::count(statuses, problem.status) > 0 &&
         regexec(symptom.get(), problem.text().c_str(), 0, nullptr, 0) == 0;
}

bool Issue::ends_job() const { return std::ranges::max(statuses) >= Status::timeout; }

Issues parse_issues(std::string_view text, const std::string& source) {
  const Json document = parse_json(text, source);
  JsonFields fields(document, source);
  fields.expect_format("commtest-known-issues", 1);
  fields.skip("$schema");
  fields.field("issues");
  Issues issues;
  for (JsonFields& entry : fields.objects("issues")) issues.push_back(read_issue(entry));
  fields.reject_unread();
  return issues;
}

Issues load_issues(const std::vector<std::string>& paths) {
  Issues all;
  const auto add = [&](std::string_view text, std::string_view name) {
    std::ranges::move(parse_issues(text, fmt::format("known issues {}", name)),
                      std::back_inserter(all));
  };
  for (const auto& file : kBuiltIn) add(file.text, file.name);
  for (const auto& path : paths) add(read_file(path, "known issues", kMaxFileBytes), path);
  return all;
}

}  // namespace commtest::known
