#pragma once

#include <nlohmann/json.hpp>

#include <ctime>
#include <string>

#include "core/support/json_fwd.hpp"

namespace commtest::report {

// What one case sent with Context::publish().
struct Published {
  std::string case_id;
  int round = 0;
  Json data;
  std::time_t arrived = 0;
};

}  // namespace commtest::report
