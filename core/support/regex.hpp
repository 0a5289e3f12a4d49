#pragma once

#include <regex.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/support/json_fields.hpp"

namespace commtest {

// A POSIX extended regular expression.
class Regex {
 public:
  enum class Extent { whole, anywhere };

  explicit Regex(const std::string& source);  // throws std::invalid_argument

  bool matches(const std::string& text, Extent extent) const;
  std::size_t groups() const { return compiled_->re_nsub; }
  std::optional<std::string> first_group_in(const std::string& text) const;

 private:
  std::shared_ptr<regex_t> compiled_;
};

// Compiles those of one file. The C library writes out every repetition, and needs memory by the
// square of the result, so one file gets only so much. Errors are UsageError, and name the place.
class RegexReader {
 public:
  using Extent = Regex::Extent;

  Regex read(JsonFields& fields, const char* key);
  std::function<bool(const std::string&)> read(JsonFields& fields, const char* key, Extent extent);

 private:
  double cost_ = 0;
};

}  // namespace commtest
