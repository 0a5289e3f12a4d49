#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace commtest {

// Three bytes of JSON may take fifty of memory, so a limit on a file's size is not enough.
struct JsonLimits {
  std::size_t values = 8'000'000;
  std::size_t containers = 2'000'000;    // the objects and arrays among them
  std::size_t keys_per_object = 20'000;  // the time to build one grows with their square
};

// The first of these limits or kMaxJsonDepth that the text exceeds, as in "it has more than 10
// values"; empty if there is none before its end or a syntax error. It builds nothing.
std::string exceeded_limit(std::string_view text, const JsonLimits& limits);

}  // namespace commtest
