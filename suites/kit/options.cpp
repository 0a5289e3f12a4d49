#include "suites/kit/options.hpp"

#include <fmt/format.h>

#include <random>

#include "core/support/json_struct.hpp"

namespace commtest::kit {

COMMTEST_JSON_STRUCT(ScratchOptions, parent, prefix)

std::string unique_name() {
  std::random_device device;
  return fmt::format("{:08x}{:08x}", device(), device());
}

}  // namespace commtest::kit
