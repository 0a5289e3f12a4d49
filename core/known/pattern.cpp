#include "core/known/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/support/text.hpp"

namespace commtest::known {
namespace {

using harness::Problem;
using harness::Status;

constexpr std::size_t kMaxRegexBytes = 2000;

std::vector<std::string> read_kinds(JsonFields& fields) {
  std::vector<std::string> choices;
  for (int kind = 0; kind <= static_cast<int>(ProblemKind::hang); ++kind)
    choices.push_back(name(static_cast<ProblemKind>(kind)));
  std::vector<std::string> kinds = read_one_or_many(fields, "kind");
  for (const std::string& kind : kinds) {
    if (std::ranges::count(choices, kind) > 0) continue;
    throw fields.error("kind",
                       fmt::format("unknown kind \"{}\"; {}", kind, suggest(kind, choices)));
  }
  return kinds;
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

Regex::Regex(JsonFields& fields, const char* key) {
  const std::string source = read_text(fields, key);
  if (source.size() > kMaxRegexBytes)
    throw fields.error(key, fmt::format("longer than {} bytes", kMaxRegexBytes));
  auto regex = std::make_unique<regex_t>();
  if (const int code = regcomp(regex.get(), source.c_str(), REG_EXTENDED)) {
    std::array<char, 200> cause{};
    regerror(code, regex.get(), cause.data(), cause.size());
    throw fields.error(key, fmt::format("not a regular expression: {}", cause.data()));
  }
  compiled_ = {regex.release(), [](regex_t* compiled) {
                 regfree(compiled);
                 delete compiled;
               }};
}

bool Regex::is_found_in(const std::string& text) const {
  return regexec(compiled_.get(), text.c_str(), 0, nullptr, 0) == 0;
}

// POSIX takes the leftmost match, and of those the longest.
bool Regex::matches_whole(const std::string& text) const {
  regmatch_t match{};
  return regexec(compiled_.get(), text.c_str(), 1, &match, 0) == 0 && match.rm_so == 0 &&
         match.rm_eo == std::ssize(text);
}

Pattern::Pattern(JsonFields& fields) : kinds_(read_kinds(fields)) {
  if (fields.offers(harness::kCall)) values_.emplace(harness::kCall, Regex(fields, harness::kCall));
  if (fields.offers("arguments")) {
    JsonFields arguments = fields.object("arguments");
    for (const auto& item : fields.field("arguments").items())
      values_.emplace(item.key(), Regex(arguments, item.key().c_str()));
  }
  for (const auto& [key, member] :
       {std::pair("subject", &Problem::subject), std::pair("symptom", &Problem::symptom),
        std::pair("expected", &Problem::expected), std::pair("observed", &Problem::observed)}) {
    if (fields.offers(key)) members_.emplace_back(member, Regex(fields, key));
  }
  if (fields.offers("text")) text_.emplace(fields, "text");
  fields.reject_unread();
}

std::vector<Status> Pattern::statuses() const {
  std::vector<Status> all;
  all.reserve(kinds_.size());
  for (const std::string& kind : kinds_) {
    all.push_back(kind == name(ProblemKind::crash)   ? Status::crash
                  : kind == name(ProblemKind::hang)  ? Status::timeout
                  : kind == name(ProblemKind::setup) ? Status::error
                                                     : Status::fail);
  }
  return all;
}

bool Pattern::matches(const Problem& problem) const {
  const auto has_values = [&](const auto& entry) {
    return std::ranges::all_of(problem.values_of(entry.first), [&](const auto& value) {
      return entry.second.matches_whole(value);
    });
  };
  const auto has_member = [&](const auto& entry) {
    return entry.second.matches_whole(problem.*entry.first);
  };
  return std::ranges::count(kinds_, problem.kind) > 0 && std::ranges::all_of(values_, has_values) &&
         std::ranges::all_of(members_, has_member) &&
         (!text_ || text_->is_found_in(problem.text()));
}

}  // namespace commtest::known
