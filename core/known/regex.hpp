#pragma once

#include <functional>
#include <string>

#include "core/support/json_fields.hpp"

namespace commtest::known {

// Compiles the POSIX extended regular expressions of one file. The C library writes out every
// repetition, and needs memory by the square of the result, so one file gets only so much.
class RegexReader {
 public:
  enum class Extent { whole, anywhere };

  // Throws UsageError that names the place.
  std::function<bool(const std::string&)> read(JsonFields& fields, const char* key, Extent extent);

 private:
  double cost_ = 0;
};

}  // namespace commtest::known
