#pragma once

#include <stdexcept>
#include <string_view>

namespace commtest {

constexpr int kUsageExit = 2;
constexpr std::string_view kErrorPrefix = "commtest: ";

// Bad usage or unreadable input. The message names the cause and the place.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace commtest
