#pragma once

#include <functional>
#include <string>

namespace commtest::cmd {

// A check for a flag, whose value is empty where a script's variable is not set.
inline std::function<std::string(const std::string&)> not_empty(const std::string& noun) {
  return
      [noun](const std::string& value) { return value.empty() ? "the " + noun + " is empty" : ""; };
}

}  // namespace commtest::cmd
