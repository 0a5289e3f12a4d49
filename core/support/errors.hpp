#pragma once

#include <stdexcept>
#include <string_view>

#include "core/support/text.hpp"

namespace commtest {

constexpr int kUsageExit = 2;
constexpr std::string_view kErrorPrefix = "commtest: ";

// Bad usage or unreadable input. The message names the cause and the place.
class UsageError : public std::runtime_error {
 public:
  // A NUL in quoted input would cut the message short.
  explicit UsageError(std::string_view message) : std::runtime_error(printable(message)) {}
};

}  // namespace commtest
