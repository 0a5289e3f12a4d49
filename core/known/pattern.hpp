#pragma once

#include <regex.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/harness/problem.hpp"
#include "core/support/json_fields.hpp"

// How an entry recognises its problems. What reads throws UsageError that names the place.
namespace commtest::known {

std::string read_text(JsonFields& fields, const char* key);  // never empty
std::vector<std::string> read_one_or_many(JsonFields& fields, const char* key);

// A POSIX extended regular expression.
class Regex {
 public:
  Regex(JsonFields& fields, const char* key);

  bool is_found_in(const std::string& text) const;
  bool matches_whole(const std::string& text) const;

 private:
  std::shared_ptr<regex_t> compiled_;
};

// One element of an entry's `problems`.
class Pattern {
 public:
  explicit Pattern(JsonFields& fields);

  std::vector<harness::Status> statuses() const;
  bool matches(const harness::Problem& problem) const;

 private:
  std::vector<std::string> kinds_;
  std::map<std::string, Regex> values_;  // of the call and the arguments, in every sighting
  std::vector<std::pair<std::string harness::Problem::*, Regex>> members_;
  std::optional<Regex> text_;
};

}  // namespace commtest::known
