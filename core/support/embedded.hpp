#pragma once

#include <string_view>

namespace commtest {

// One row of a table made by commtest_embed() or commtest_embed_modules() in cmake/Targets.cmake.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

}  // namespace commtest
