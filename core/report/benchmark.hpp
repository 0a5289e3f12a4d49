#pragma once

#include <cstdint>
#include <string>

#include "core/support/json_fwd.hpp"

namespace commtest::report {

struct Benchmark {
  std::string name;
  std::uint64_t bytes = 0;
  double median_ns = 0;
};

void to_json(Json& json, const Benchmark& benchmark);
void from_json(const Json& json, Benchmark& benchmark);

}  // namespace commtest::report
