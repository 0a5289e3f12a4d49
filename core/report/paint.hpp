#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

// The colours of the console.
namespace commtest::report {

enum class Colour { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

inline std::string painted(std::string_view text, Colour code, bool colour) {
  return colour ? fmt::format("\033[{}m{}\033[0m", static_cast<int>(code), text)
                : std::string(text);
}

}  // namespace commtest::report
