#pragma once

#include <string>

#include "core/support/json_fwd.hpp"

namespace commtest::kit {

// Where cases may make files.
struct ScratchOptions {
  static constexpr const char* kSuite = "io";

  std::string parent = ".";             // --io-dir
  std::string prefix = "commtest-io-";  // of the folders of this run, and of nothing else
};

COMMTEST_DECLARE_JSON(ScratchOptions);

// Sixteen hexadecimal digits that no other process draws, whatever --seed is.
std::string unique_name();

}  // namespace commtest::kit
