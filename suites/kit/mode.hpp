#pragma once

#include <string>

#include "core/support/text.hpp"

namespace commtest::kit {

enum class Mode { blocking, nonblocking, persistent };

// "MPI_Igatherv_c" from "MPI_Gatherv".
inline std::string name_of_form(const std::string& blocking, Mode mode, bool large_count) {
  const std::string stem = mode == Mode::nonblocking
                               ? "MPI_I" + lower_case(blocking.substr(blocking.find('_') + 1))
                               : blocking;
  return stem + (mode == Mode::persistent ? "_init" : "") + (large_count ? "_c" : "");
}

}  // namespace commtest::kit
