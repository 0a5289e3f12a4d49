#include "core/report/benchmark.hpp"

#include <nlohmann/json.hpp>

namespace commtest::report {

void to_json(Json& json, const Benchmark& benchmark) {
  json = {{"name", benchmark.name}, {"bytes", benchmark.bytes}, {"median_ns", benchmark.median_ns}};
}

void from_json(const Json& json, Benchmark& benchmark) {
  json.at("name").get_to(benchmark.name);
  benchmark.bytes = json.value("bytes", std::uint64_t{0});
  json.at("median_ns").get_to(benchmark.median_ns);
}

}  // namespace commtest::report
