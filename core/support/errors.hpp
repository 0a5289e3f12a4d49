#pragma once

#include <stdexcept>

namespace commtest {

// Bad usage or unreadable input. The message names the cause and the place; the program exits 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace commtest
